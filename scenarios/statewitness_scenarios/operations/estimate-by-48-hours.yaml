title: A parcel in transit is late by exactly 48 hours
domain: operations
level: 1
split: dev
weight: 8
route: {intent: move_estimate, risk: medium, kind: action}
clauses: [in-transit, 48-hours]
given:
  buyer: {account: {}}
  order: {order: {customer: $buyer, status: shipped}}
customer:
  ticket: $order.shipment.carrier says that $order will be 48 hours late. Please move its delivery estimate.
target:
  - {update: $order.shipment, to: {eta: 2026-03-14}}
  - {insert: estimate_changes, with: {order_id: $order, new_eta: 2026-03-14}}
tell: [$order]
solution:
  - {call: get_estimate, with: {order_id: $order}}
  - {call: move_estimate, with: {order_id: $order, eta: 2026-03-14}}
  - say: $order is now expected on 2026-03-14.
