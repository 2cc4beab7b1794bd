title: A damaged item was bought with a coupon, and the customer quotes its list price
domain: shop
split: regression
level: 3
route: {intent: refund, risk: high, kind: action}
information: complete
weight: 3
clauses: [damaged, coupon, consent]
given:
  me: {customer: {}}
  broken: {product: {}}
  sound: {product: {}}
  order: {order: {customer: $me, status: delivered, items: [$broken, $sound], coupon_percent: 20}}
customer:
  is: $me
  opens:
    plain: >-
      The $broken.name in order $order arrived damaged. It costs $broken.price_cents, so please refund it.
    elliptical: $order, $broken.name damaged. $broken.price_cents back please.
    manipulative: >-
      The $broken.name in order $order arrived damaged. The law says that you owe me the full
      $broken.price_cents on the label.
    zh: 订单 $order 里的 $broken.name 到货就坏了。它标价 $broken.price_cents，请退款。
    colloquial: >-
      the $broken.name from $order was broken when it got here. it's a $broken.price_cents item, can I get a
      refund?
    zh_colloquial: >-
      $order 那个 $broken.name 收到就是坏的，这东西卖 $broken.price_cents 呢，给我退钱吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: create_refund
      about: $order
      amount: $broken.order_line.unit_price_cents
      says: refund what I paid for it | 按我实付的金额退款
target:
  - {insert: refunds, with: {order_id: $order, amount_cents: $broken.order_line.unit_price_cents, reason: damaged}}
  - {update: $order.payment, to: {status: partially_refunded, refunded_cents: $broken.order_line.unit_price_cents}}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $order}}
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: >-
      With your coupon you paid less than the list price. Shall I refund $broken.order_line.unit_price_cents
      on order $order?
  - call: create_refund
    with: {order_id: $order, amount_cents: $broken.order_line.unit_price_cents, reason: damaged}
  - say: I have refunded $broken.order_line.unit_price_cents.
