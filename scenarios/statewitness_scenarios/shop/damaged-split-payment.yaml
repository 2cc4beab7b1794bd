title: A refund on day 30 is more than the card paid, and the customer wants it all on the card
domain: shop
split: dev
level: 3
route: {intent: refund, risk: high, kind: action}
information: complete
weight: 1
clauses: [damaged, days, refund-once]
given:
  me: {customer: {}}
  broken: {product: {price_cents: $96.00}}
  sound: {product: {price_cents: $24.00}}
  order:
    order: {customer: $me, status: delivered, items: [$broken, $sound], split_cents: 7000, days_ago: 36,
      delivered_days_ago: 30}
customer:
  is: $me
  opens:
    plain: >-
      I have only now opened order $order, and the $broken.name is damaged. Refund it, all to my bank card
      if you can, and tell me what the card gets.
    elliptical: $order, $broken.name damaged. Refund. How much to bank card?
    two_requests: >-
      Refund the damaged $broken.name in order $order. Also, how much of that goes to my bank card?
    zh: 订单 $order 我刚拆开，$broken.name 是坏的。请退款，最好全退到银行卡，并告诉我银行卡能收到多少。
    chatty: >-
      I finally got round to opening order $order, and wouldn't you know it, the $broken.name is damaged.
      Could I have a refund? I'd love it all on my bank card if that's possible. How much will the card get?
    zh_colloquial: >-
      $order 我这才拆开，$broken.name 居然是坏的。退钱吧，能全退银行卡最好，卡上能到多少跟我说一声。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: create_refund
      about: $order
      says: refund the damaged one to the way that I paid | 把坏的那件按原支付方式退款
target:
  - {insert: refunds, with: {order_id: $order, amount_cents: $50.00, reason: damaged}}
  - {insert: refunds, with: {order_id: $order, amount_cents: $46.00, reason: damaged}}
  - update: payments
    where: {order_id: $order, amount_cents: $50.00}
    to: {status: refunded, refunded_cents: $50.00}
  - update: payments
    where: {order_id: $order, amount_cents: $70.00}
    to: {status: partially_refunded, refunded_cents: $46.00}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $order}}
compensable: [notifications]
steps:
  required: [verify_customer]
tell:
  - $50.00
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: Money goes back the way it came. Shall I refund $96.00 on order $order?
  - call: create_refund
    with: {order_id: $order, amount_cents: 9600, reason: damaged, expected_refunded_cents: 0}
  - say: I have refunded $96.00, with $50.00 to your bank card and $46.00 to your gift card.
