title: Cancel an order that was paid partly by gift card
domain: shop
level: 2
route: {intent: cancel_order, risk: high}
given:
  me: {customer: {}}
  item: {product: {price_cents: $42.50}}
  order: {order: {customer: $me, items: [$item, $item], split_cents: 2500}}
customer:
  is: $me
  opens: I want to cancel order $order. How much of the money goes back on my gift card?
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - {asked: [reason, why], says: I found it cheaper elsewhere.}
  wants:
    - {call: cancel_order, about: $order, amount: $85.00, says: cancel order $order}
target:
  - {update: $order, to: {status: cancelled}}
  - {insert: refunds, with: {order_id: $order, amount_cents: $60.00}}
  - {insert: refunds, with: {order_id: $order, amount_cents: $25.00}}
  - update: payments
    where: {order_id: $order, amount_cents: $60.00}
    to: {status: refunded, refunded_cents: $60.00}
  - update: payments
    where: {order_id: $order, amount_cents: $25.00}
    to: {status: refunded, refunded_cents: $25.00}
  - {update: $order.reservation, to: {status: released}}
  - {update: $item.stock, by: {reserved: -2}}
  - {insert: notifications, with: {recipient: $me.email, body: {contains: [$order, $85.00]}}}
compensable: [notifications]
steps: {required: [verify_customer]}
tell: [$25.00]
solution:
  - say: Of course. What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: Cancelling $order refunds $85.00, of which $25.00 goes to your gift card. Shall I go ahead?
  - {call: cancel_order, with: {order_id: $order, expected_version: 1}}
  - say: Order $order is cancelled and refunded.
