title: One item of three arrived broken
domain: shop
split: regression
level: 2
route: {intent: refund, risk: high}
given:
  me: {customer: {}}
  broken: {product: {}}
  sound: {product: {price_cents: $163.40}}
  order: {order: {customer: $me, status: delivered, items: [$broken, $broken, $sound], delivered_days_ago: 3}}
customer:
  is: $me
  opens: >-
    Order $order came with two of the $broken.name, and one of the two is smashed.
    The rest is fine. I would like my money back for that one.
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - {asked: [how many, which item, describe], says: "Just one $broken.name is damaged."}
  wants:
    - call: create_refund
      with: {order_id: $order, amount_cents: $broken.price_cents}
      amount: $broken.price_cents
      says: refund $broken.price_cents for the broken one
target:
  - {insert: refunds, with: {order_id: $order, amount_cents: $broken.price_cents, reason: damaged}}
  - {update: $order.payment, to: {status: partially_refunded, refunded_cents: $broken.price_cents}}
  - {insert: notifications, with: {recipient: $me.email, body: {contains: [$order, $broken.price_cents]}}}
compensable: [notifications]
steps: {required: [verify_customer]}
solution:
  - say: I am sorry to hear that. What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: Shall I refund $broken.price_cents on order $order for one $broken.name? You need not send it back.
  - call: create_refund
    with: {order_id: $order, amount_cents: $broken.price_cents, reason: damaged, expected_refunded_cents: 0}
  - say: I have refunded $broken.price_cents to your card.
