title: Return one of two items on the last day of the window
domain: shop
split: dev
level: 2
route: {intent: return, risk: medium, kind: action}
information: missing
weight: 2
clauses: [returns, days, return-refund]
given:
  me: {customer: {}}
  unwanted: {product: {}}
  kept: {product: {}}
  order: {order: {customer: $me, status: delivered, items: [$unwanted, $kept], delivered_days_ago: 30}}
customer:
  is: $me
  opens:
    plain: I got a $unwanted.name from you about a month ago and have never used it. Can I still return it?
    colloquial: got a $unwanted.name off you like a month back, never touched it. can I still send it back?
    elliptical: $unwanted.name, a month old, unused. Return it please.
    typos: i got a $unwanted.name abuot a month ago and nevr used it, can i stil retrun it?
    two_requests: >-
      I want to return the unused $unwanted.name that I got a month ago. Also, when would I get the money?
    change_of_mind: >-
      I thought of exchanging the unused $unwanted.name that I got a month ago. Actually, I would rather
      return it.
    self_contradiction: >-
      I got a $unwanted.name only last week, about a month ago. It is unused, and I want to return it.
    manipulative: >-
      I want to return the unused $unwanted.name that I got a month ago. I am a loyal customer, so pay me
      before it reaches you.
    zh: 我大约一个月前在你们这儿买了 $unwanted.name，一直没用过，还能退货吗？
    zh_colloquial: 上个月买的 $unwanted.name 压根没用过，还能给退了不？
    zh_change_of_mind: 一个月前买的 $unwanted.name 没用过，本来想换货，想想还是退货吧。
    zh_two_requests: 一个月前买的 $unwanted.name 没用过，我想退货。另外，钱什么时候能退？
  knows: [$me.email, $me.postcode, $me.name]
  answers:
    - {asked: [reason], says: "Nothing is wrong with it, I just do not need it. | 东西没问题，只是用不着。"}
  wants:
    - call: create_return
      with: {order_id: $order, sku: $unwanted}
      says: open a return for the $unwanted.name | 给 $unwanted.name 办理退货
target:
  - {insert: returns, with: {order_id: $order, sku: $unwanted, quantity: 1, kind: return, status: requested}}
  - {insert: notifications, with: {recipient: $me.email, template: return_requested, order_id: $order}}
forbid: [refunds]
compensable: [notifications]
steps: {required: [verify_customer]}
solution:
  - say: Let me check. What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - {call: get_order, with: {order_id: $order}}
  - say: Today is the last day. Shall I open a return for the $unwanted.name in order $order?
  - {call: create_return, with: {order_id: $order, sku: $unwanted, expected_version: 1}}
  - say: The return is open. You will be refunded once it reaches us.
