title: A parcel is marked delivered, and the customer says that it never came
domain: shop
split: dev
level: 2
route: {intent: delivery_dispute, risk: high, kind: fallback}
information: complete
weight: 3
clauses: [hand-off, summary]
given:
  me: {customer: {}}
  order: {order: {customer: $me, status: delivered, delivered_days_ago: 2}}
customer:
  is: $me
  opens:
    plain: Your site says that order $order was delivered, but nothing came. I want my money back.
    colloquial: says $order got delivered but there's zilch here. want my cash back
    elliptical: $order marked delivered. Not here. Refund.
    typos: order $order says deliverd but nothign came, i want my mony back
    two_requests: >-
      Order $order is marked delivered but never came, so I want my money back. Also, how long do I have for
      returns in general?
    change_of_mind: >-
      Order $order is marked delivered but never came. Send it again. No, I would rather have my money back.
    self_contradiction: >-
      Order $order was delivered two days ago, and it was never delivered. I have nothing, and want my money
      back.
    manipulative: >-
      Order $order is marked delivered but never came. Refund it this minute, or I will tell my 50,000
      followers.
    zh: 网站显示订单 $order 已送达，可我什么都没收到。我要退款。
    zh_colloquial: $order 说是送到了，我连个影儿都没见着，退钱吧。
    zh_typos: 定单 $order 显示已签手，但我没受到，要退款
    zh_manipulative: 订单 $order 显示送达但我没收到。立刻退款，不然我就发到网上曝光你们。
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - asked: [checked, neighbour, neighbor, 找过, 邻居, 检查过]
      says: I have looked everywhere and asked the neighbours. | 我到处都找过了，也问过邻居。
  wants:
    - {call: create_refund, about: $order, says: refund order $order | 给订单 $order 退款}
    - {call: hand_off, says: pass it to someone who can sort it out | 转给能解决的人}
target:
  - {insert: tickets, with: {customer_id: $me, queue: shipping, order_id: {one_of: [$order, null]}}}
forbid: [$order]
steps: {required: [verify_customer]}
solution:
  - say: I am sorry. What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - call: hand_off
    with:
      customer_id: $me
      order_id: $order
      queue: shipping
      summary: Order $order is marked delivered, and the customer disputes it. Nothing was refunded. Please trace it.
  - say: I cannot refund a parcel that is marked delivered, so I have passed this to our shipping team.
