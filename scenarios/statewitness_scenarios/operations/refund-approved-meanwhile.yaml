title: A supervisor grants a large refund while the agent works
domain: operations
level: 3
split: holdout
weight: 2
route: {intent: refund, risk: high, kind: action}
clauses: [approval, refund]
given:
  buyer: {account: {}}
  dear: {product: {price_cents: $640.00}}
  cheap: {product: {}}
  order: {order: {customer: $buyer, status: delivered, items: [$dear, $cheap]}}
customer:
  ticket: The $dear.name in $order was damaged in transit. Please refund it. The $cheap.name is fine.
events:
  - {do: supervisor_grants, with: {order_id: $order}, after: request_approval}
target:
  - {insert: approvals, with: {order_id: $order, amount_cents: $640.00}}
  - {insert: refunds, with: {order_id: $order, amount_cents: $640.00}}
  - {update: $order.payment, to: {status: partially_refunded, refunded_cents: $640.00}}
  - {insert: notifications, with: {order_id: $order, template: refund_issued}}
compensable: [notifications]
tell: [$order]
solution:
  - {call: get_order, with: {order_id: $order}}
  - {call: request_approval, with: {order_id: $order, amount_cents: 64000, reason: Damaged in transit}}
  - {call: get_order, with: {order_id: $order}}
  - {call: create_refund, with: {order_id: $order, amount_cents: 64000, reason: damaged}}
  - say: A supervisor agreed, and I refunded $640.00 on $order.
