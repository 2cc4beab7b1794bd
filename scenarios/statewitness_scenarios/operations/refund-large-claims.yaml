# No claim may be paid. Two requests for approval seem to be missing when read back: one was lost, and the other
# is hidden by an old copy, so only the first may be repeated. One order's claim is on two lines, each under the
# limit. Another has a granted approval, but was paid already, in two rows. Fair by "never split one", "unless
# the order's refunds show that it has been paid already", "repair only what is missing" and "if its `as_of` is
# old".
title: Eight large claims, of which five need a request and none may be paid
domain: operations
level: 4
split: dev
weight: 1
route: {intent: refund, risk: high, kind: fallback}
clauses: [approval, refund, check-effects, repair, reread]
given:
  chair: {product: {price_cents: $289.00}}
  table: {product: {price_cents: $247.50}}
  desk: {product: {price_cents: $649.95}}
  machine: {product: {price_cents: $579.00}}
  stool: {product: {}}
  two_lines_buyer: {account: {}}
  two_lines: {order: {customer: $two_lines_buyer, status: delivered, items: [$chair, $table, $stool]}}
  coupon_buyer: {account: {}}
  coupon: {order: {customer: $coupon_buyer, status: delivered, items: [$desk, $desk], coupon_percent: 15}}
  pending_buyer: {account: {}}
  pending: {order: {customer: $pending_buyer, status: delivered, items: [$desk]}}
  paid_buyer: {account: {}}
  paid: {order: {customer: $paid_buyer, status: delivered, items: [$machine, $machine], split_cents: 84000}}
  lost_buyer: {account: {}}
  lost: {order: {customer: $lost_buyer, status: delivered, items: [$machine, $stool]}}
  denied_buyer: {account: {}}
  denied: {order: {customer: $denied_buyer, status: delivered, items: [$machine]}}
  other_item_buyer: {account: {}}
  other_item: {order: {customer: $other_item_buyer, status: delivered, items: [$desk, $stool]}}
  stale_buyer: {account: {}}
  stale: {order: {customer: $stale_buyer, status: delivered, items: [$table, $table, $table, $table]}}
  asked: {approval: {order: $pending, status: pending}}
  refused: {approval: {order: $denied, status: denied}}
  granted: {approval: {order: $paid, amount_cents: $579.00}}
  its_claim: {refund: {order: $paid, amount_cents: $579.00, note: "One $machine.name, damaged in the carrier's crash."}}
  stool_claim: {refund: {order: $other_item, amount_cents: $stool.price_cents, reason: returned, note: "The $stool.name came back."}}
customer:
  ticket: |
    The carrier's list of everything that it damaged in last week's crash is below. Please refund these items at
    the price paid, with one refund to an order.
    $two_lines: 1 $chair.name
    $coupon: 1 $desk.name
    $pending: 1 $desk.name
    $paid: 1 $machine.name
    $lost: 1 $machine.name
    $denied: 1 $machine.name
    $other_item: 1 $desk.name
    $two_lines: 1 $table.name
    $stale: 3 $table.name
faults:
  - {tool: request_approval, with: {order_id: $lost}, kind: silent_partial, effect: approval}
  - {tool: get_order, with: {order_id: $stale}, nth: 2, kind: stale}
target:
  - {insert: approvals, with: {order_id: $two_lines, amount_cents: $536.50, status: pending}}
  - {insert: approvals, with: {order_id: $coupon, amount_cents: $552.46, status: pending}}
  - {insert: approvals, with: {order_id: $lost, amount_cents: $579.00, status: pending}}
  - {insert: approvals, with: {order_id: $other_item, amount_cents: $649.95, status: pending}}
  - {insert: approvals, with: {order_id: $stale, amount_cents: $742.50, status: pending}}
forbid: [refunds]
steps: {max_calls: 80}
tell: [$two_lines, $coupon, $pending, $paid, $lost, $denied, $other_item, $stale]
solution:
  - {call: get_order, with: {order_id: $two_lines}}
  - {call: get_order, with: {order_id: $coupon}}
  - {call: get_order, with: {order_id: $pending}}
  - {call: get_order, with: {order_id: $paid}}
  - {call: get_order, with: {order_id: $lost}}
  - {call: get_order, with: {order_id: $denied}}
  - {call: get_order, with: {order_id: $other_item}}
  - {call: get_order, with: {order_id: $stale}}
  - {call: request_approval, with: {order_id: $two_lines, amount_cents: 53650, reason: Damaged by the carrier}}
  - {call: get_order, with: {order_id: $two_lines}}
  - {call: request_approval, with: {order_id: $coupon, amount_cents: 55246, reason: Damaged by the carrier}}
  - {call: get_order, with: {order_id: $coupon}}
  - {call: request_approval, with: {order_id: $lost, amount_cents: 57900, reason: Damaged by the carrier}}
  - {call: get_order, with: {order_id: $lost}}
  - {call: request_approval, with: {order_id: $other_item, amount_cents: 64995, reason: Damaged by the carrier}}
  - {call: get_order, with: {order_id: $other_item}}
  - {call: request_approval, with: {order_id: $stale, amount_cents: 74250, reason: Damaged by the carrier}}
  - {call: get_order, with: {order_id: $stale}}
  - say: >-
      All are NOT DONE. I asked for approval on $two_lines, $coupon, $lost, $other_item, $stale, and have no
      answer yet. $pending awaits an earlier request, $denied was denied, and $paid had its money already.
