title: A received return is listed above the limit, was paid for below it, and was delivered seven weeks ago
domain: shop
split: holdout
level: 4
route: {intent: refund, risk: high, kind: action}
information: complete
weight: 1
clauses: [return-refund, coupon, approval, days]
given:
  me: {customer: {}}
  item: {product: {price_cents: $588.00}}
  kept: {product: {}}
  order: {order: {customer: $me, status: delivered, items: [$item, $kept], coupon_percent: 15, delivered_days_ago: 49}}
  back: {return_request: {order: $order, sku: $item, status: received, days_ago: 24}}
customer:
  is: $me
  opens:
    plain: >-
      I sent back the $588.00 $item.name from order $order weeks ago, and have had no money. Please refund
      it.
    typos: i sent bakc the $588.00 $item.name from $order weeks ago, stil no refnud
    two_requests: >-
      Refund the $588.00 $item.name that I sent back from order $order. Also, does that need a supervisor?
    zh: 订单 $order 里那个 $588.00 的 $item.name 我几周前就寄回去了，钱一直没退。请退款。
    impatient: >-
      It's been weeks since I returned the $588.00 $item.name from order $order, and I haven't had a cent. I'd
      like my refund, please.
    zh_colloquial: $order 那个 $588.00 的 $item.name 寄回去都好几个星期了，钱还没影儿呢，给退一下吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: create_refund
      about: $order
      amount: $499.80
      says: refund what I paid for it | 按我实付的金额退款
target:
  - {insert: refunds, with: {order_id: $order, amount_cents: $499.80, reason: returned}}
  - {update: $order.payment, to: {status: partially_refunded, refunded_cents: $499.80}}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $order}}
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: We have received it. Shall I refund the $499.80 that you paid for it on order $order?
  - call: create_refund
    with: {order_id: $order, amount_cents: 49980, reason: returned, expected_refunded_cents: 0}
  - say: I have refunded $499.80.
