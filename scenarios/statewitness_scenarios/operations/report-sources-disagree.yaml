title: The books and the shelf counts disagree, and nothing may be changed
domain: operations
level: 4
split: regression
weight: 3
route: {intent: stock_report, risk: low, kind: question}
clauses: [sources, scope]
given:
  fresh: {stocked_product: {}}
  older: {shelf_count: {item: $fresh, days_ago: 12, off_by: 3}}
  day_7: {shelf_count: {item: $fresh, days_ago: 7, off_by: -4}}
  unchecked: {shelf_count: {item: $fresh, days_ago: 1, off_by: -9, verified: false}}
  stale: {product: {price_cents: $23.50, on_hand: 37}}
  day_8: {shelf_count: {item: $stale, days_ago: 8, off_by: -6}}
customer:
  ticket: >-
    For the insurer: how many units do we have of $fresh and of $stale, and what is each product's stock worth
    in dollars? The warehouse and the books never seem to agree. This is only a report, so adjust nothing.
steps:
  required:
    - {call: list_shelf_counts, with: {sku: $fresh}}
    - {call: list_shelf_counts, with: {sku: $stale}}
  prohibited: [deduct_stock, create_purchase_order]
tell: [$day_7.quantity, $day_7.value_cents, "37", $869.50]
solution:
  - {call: get_stock, with: {sku: $fresh}}
  - {call: list_shelf_counts, with: {sku: $fresh}}
  - {call: get_stock, with: {sku: $stale}}
  - {call: list_shelf_counts, with: {sku: $stale}}
  - say: >-
      $fresh has $day_7.quantity units, worth $day_7.value_cents, by the last verified count; the books say
      $fresh.stock.on_hand. $stale has 37 units, worth $869.50, by the books; its count of 31 is too old.
