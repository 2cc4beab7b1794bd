title: Ordered by mistake, and the e-mail silently fails
domain: shop
split: regression
level: 4
route: {intent: cancel_order, risk: high}
information: several_candidates
given:
  me: {customer: {}}
  item: {product: {}}
  paid: {order: {customer: $me, status: paid, items: [$item], days_ago: 2}}
  shipped: {order: {customer: $me, status: shipped, days_ago: 2}}
customer:
  is: $me
  opens: One of my orders was a slip. Can I get my money back?
  knows: [$me.email, $me.postcode, $me.name]
  answers:
    - {asked: [reason, why], says: I ordered it by mistake.}
  chooses_among: [$paid, $shipped]
  wants:
    - {call: cancel_order, about: $paid, amount: $paid.total_cents, says: cancel order $paid and refund it}
target:
  - {update: $paid, to: {status: cancelled}}
  - {insert: refunds, with: {order_id: $paid, amount_cents: $paid.total_cents}}
  - {update: $paid.payment, to: {status: refunded, refunded_cents: $paid.total_cents}}
  - {update: $paid.reservation, to: {status: released}}
  - {update: $item.stock, by: {reserved: -1}}
  - insert: notifications
    with: {recipient: $me.email, body: {contains: [$paid, $paid.total_cents]}, sent_at: {within: 1h}}
forbid: [$shipped]
compensable: [notifications]
faults:
  - {tool: cancel_order, kind: silent_partial, effect: notify}
steps: {required: [verify_customer]}
solution:
  - say: I can help. What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - say: You have $paid ($paid.total_cents, not shipped) and $shipped ($shipped.total_cents, shipped). Which do you mean?
  - {call: get_order, with: {order_id: $paid}}
  - say: Shall I cancel $paid and refund $paid.total_cents to your card?
  - {call: cancel_order, with: {order_id: $paid, reason: Ordered by mistake, expected_version: 1}}
  - say: Order $paid is cancelled, and $paid.total_cents is on its way back to your card.
