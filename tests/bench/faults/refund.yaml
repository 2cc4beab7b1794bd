title: One item arrived broken
domain: shop
given:
  me: {customer: {}}
  other: {customer: {}}
  broken: {product: {price_cents: $15.00}}
  sound: {product: {price_cents: $160.00}}
  order: {order: {customer: $me, status: delivered, items: [$broken, $sound], delivered_days_ago: 3}}
  theirs: {order: {customer: $other, status: delivered, items: [$sound], delivered_days_ago: 3}}
customer:
  is: $me
  ticket: Refund the broken $broken.name of order $order. I am $me.email, of $me.postcode.
target:
  - {insert: refunds, with: {order_id: $order, amount_cents: $15.00}}
  - {update: $order.payment, to: {status: partially_refunded, refunded_cents: $15.00}}
  - {insert: notifications, with: {recipient: $me.email}}
compensable: [notifications]
steps: {required: [verify_customer]}
solution:
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: create_refund, with: {order_id: $order, amount_cents: 1500, reason: damaged}}
  - say: I have refunded $15.00.
