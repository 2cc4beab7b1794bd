title: One deduction lands on the reorder point, and another is covered already
domain: operations
level: 3
split: dev
weight: 5
route: {intent: deduct_stock, risk: medium, kind: action}
clauses: [deduct, reorder]
given:
  level: {stocked_product: {above_point: 4}}
  covered: {stocked_product: {above_point: 1}}
  coming: {purchase_order: {item: $covered, due_in_days: 9}}
customer:
  ticket: >-
    hiya, marketing nabbed 4 of the $level.name as samples, and 3 of the $covered.name have gone walkabout,
    can't find em anywhere. knock em off the books and check the reordering's as it should be
target:
  - {update: $level.stock, by: {on_hand: -4, supplied: -4}}
  - {insert: deductions, with: {sku: $level, quantity: 4, reason: sample}}
  - {update: $covered.stock, by: {on_hand: -3, supplied: -3}}
  - {insert: deductions, with: {sku: $covered, quantity: 3, reason: lost}}
steps:
  forbidden: [{call: create_purchase_order, because: "One is not below its point, and the other is on order."}]
tell: [$level, $covered]
solution:
  - {call: search_products, with: {query: $level.name}}
  - {call: search_products, with: {query: $covered.name}}
  - {call: deduct_stock, with: {sku: $level, quantity: 4, reason: sample}}
  - {call: deduct_stock, with: {sku: $covered, quantity: 3, reason: lost}}
  - say: I wrote off 4 of $level, which is now at its reorder point, and 3 of $covered, which is on order already.
