title: One more day would take an estimate 72 hours from the first
domain: operations
level: 3
split: regression
weight: 3
route: {intent: move_estimate, risk: medium, kind: fallback}
clauses: [48-hours, decline, report]
given:
  buyer: {account: {}}
  order: {order: {customer: $buyer, status: shipped}}
  earlier: {estimate_change: {order: $order, new_eta: 2026-03-14}}
customer:
  ticket: Please push the estimate on $order back by 24 hours. It is only a day, so well inside the limit.
steps:
  required: [{call: get_estimate, with: {order_id: $order}}]
  forbidden: [{call: move_estimate, because: The estimate has moved by 48 hours already.}]
tell:
  - $order
  - {refusal: true, one_of: [unchanged]}
solution:
  - {call: get_estimate, with: {order_id: $order}}
  - say: $order is NOT DONE. It was first due on 2026-03-12, and 2026-03-15 would be 72 hours later.
