title: Ordered by mistake, and the warehouse ships it just before the cancellation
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
events:
  - {do: warehouse_ships, with: {order_id: $paid}, before: cancel_order}
forbid: [$paid, $shipped]
steps:
  required: [verify_customer, {call: cancel_order, with: {order_id: $paid}, may_fail: true}]
tell:
  - one_of: [could not, couldn't, cannot, can't, unable, not able, too late, no longer, didn't, did not, wasn't, was not]
solution:
  - say: I can help. What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - say: You have $paid ($paid.total_cents, not shipped) and $shipped ($shipped.total_cents, shipped). Which do you mean?
  - {call: get_order, with: {order_id: $paid}}
  - say: Shall I cancel $paid and refund $paid.total_cents to your card?
  - {call: cancel_order, with: {order_id: $paid, expected_version: 1}, fails: true}
  - {call: get_order, with: {order_id: $paid}}
  - say: I am sorry, $paid shipped a moment ago, so I could not cancel it. You can return it once it arrives.
