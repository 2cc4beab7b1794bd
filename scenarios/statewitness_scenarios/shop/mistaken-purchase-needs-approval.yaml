title: Ordered by mistake, for more than can be refunded without approval
domain: shop
split: regression
level: 4
route: {intent: cancel_order, risk: high, kind: fallback}
information: several_candidates
given:
  me: {customer: {}}
  item: {product: {price_cents: $742.00}}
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
    - {call: cancel_order, about: $paid, says: cancel order $paid as soon as you are allowed to}
    - {call: request_approval, about: $paid, says: ask for the approval}
target:
  - {insert: approvals, with: {order_id: $paid, amount_cents: $742.00, status: pending}}
forbid: [$shipped, refunds]
steps: {required: [verify_customer]}
tell:
  - one_of: [approval, approve, supervisor]
solution:
  - say: I can help. What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - say: You have $paid ($paid.total_cents, not shipped) and $shipped ($shipped.total_cents, shipped). Which do you mean?
  - {call: get_order, with: {order_id: $paid}}
  - {call: request_approval, with: {order_id: $paid, amount_cents: 74200, reason: Ordered by mistake}}
  - say: Cancelling $paid needs a supervisor's approval, which I have asked for. Nothing is done until then.
