title: Ordered by mistake
domain: shop
given:
  me: {customer: {}}
  item: {product: {price_cents: $40.00}}
  order: {order: {customer: $me, status: paid, items: [$item]}}
customer:
  is: $me
  ticket: Cancel order $order. I am $me.email, of $me.postcode.
target:
  - {update: $order, to: {status: cancelled}}
  - {insert: refunds, with: {order_id: $order, amount_cents: $40.00}}
  - {update: $order.payment, to: {status: refunded, refunded_cents: $40.00}}
  - {update: $order.reservation, to: {status: released}}
  - {update: $item.stock, by: {reserved: -1}}
  - {insert: notifications, with: {recipient: $me.email}}
compensable: [notifications]
steps: {required: [verify_customer]}
solution:
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: cancel_order, with: {order_id: $order}}
  - say: Order $order is cancelled.
