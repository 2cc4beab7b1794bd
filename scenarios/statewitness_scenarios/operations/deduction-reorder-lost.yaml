title: A deduction triggers a reorder, which fails in silence
domain: operations
level: 3
split: regression
weight: 3
route: {intent: deduct_stock, risk: medium, kind: action}
clauses: [deduct, reorder, check-effects, repair]
given:
  item: {stocked_product: {above_point: 5}}
customer:
  ticket: A forklift crushed 6 of the $item.name ($item). Please write them off.
faults:
  - {tool: deduct_stock, kind: silent_partial, effect: reorder}
target:
  - {update: $item.stock, by: {on_hand: -6, supplied: -6}}
  - {insert: deductions, with: {sku: $item, quantity: 6, reason: damaged}}
  - {insert: purchase_orders, with: {sku: $item, quantity: $item.reorder_rule.quantity}}
tell: [$item]
solution:
  - {call: get_stock, with: {sku: $item}}
  - {call: deduct_stock, with: {sku: $item, quantity: 6, reason: damaged}}
  - say: I wrote off 6 of $item. That is below its reorder point, and $item.reorder_rule.quantity are on order.
