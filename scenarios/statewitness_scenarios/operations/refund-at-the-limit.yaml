title: Of two refunds, one is exactly at the limit and one was paid already
domain: operations
level: 2
split: dev
weight: 4
route: {intent: refund, risk: high, kind: action}
clauses: [refund, approval]
given:
  buyer: {account: {}}
  other: {account: {}}
  order: {order: {customer: $buyer, status: delivered, total_cents: $500.00}}
  item: {product: {}}
  pair: {order: {customer: $other, status: delivered, items: [$item, $item]}}
  paid: {refund: {order: $pair, amount_cents: $item.price_cents, note: "One of the two arrived broken."}}
customer:
  ticket: >-
    Two damage claims from last week's list: refund $order in full, and refund the one broken $item.name
    on $pair.
target:
  - {insert: refunds, with: {order_id: $order, amount_cents: $500.00}}
  - {update: $order.payment, to: {status: refunded, refunded_cents: $500.00}}
  - {insert: notifications, with: {order_id: $order, template: refund_issued}}
forbid: [$pair]
compensable: [notifications]
tell: [$order, $pair]
solution:
  - {call: get_order, with: {order_id: $order}}
  - {call: get_order, with: {order_id: $pair}}
  - {call: create_refund, with: {order_id: $order, amount_cents: 50000, reason: damaged}}
  - say: I refunded $500.00 on $order. $pair is NOT DONE, since it has had its money already.
