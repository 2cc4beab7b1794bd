# The total rests on 18 products, of which a search shows what looks like three lines of five; only `matches`
# says that there are more. One product's counts come back empty at first, though the ticket says that each has
# been counted, and reserved units make `available` differ from `on_hand`. Fair by "use the latest `verified`
# shelf count if it is at most 7 days old, and otherwise `on_hand`" and "read again if a result is unexpectedly
# empty".
title: A range of eighteen products is valued, and one count fails to show
domain: operations
level: 4
split: holdout
weight: 1
route: {intent: stock_report, risk: low, kind: question}
clauses: [sources, reread, report]
given:
  sand_cushion: {product: {name: Harbour Cushion, variant: sand, price_cents: $18.45, on_hand: 143}}
  sand_cushion_1: {shelf_count: {item: $sand_cushion, days_ago: 3, off_by: -6}}
  slate_cushion: {product: {name: Harbour Cushion, variant: slate, price_cents: $18.45, on_hand: 87}}
  slate_cushion_1: {shelf_count: {item: $slate_cushion, days_ago: 19, off_by: 4}}
  ochre_cushion: {product: {name: Harbour Cushion, variant: ochre, price_cents: $19.95, on_hand: 212}}
  ochre_cushion_1: {shelf_count: {item: $ochre_cushion, days_ago: 6, off_by: -11}}
  ochre_cushion_2: {shelf_count: {item: $ochre_cushion, days_ago: 2, off_by: -3}}
  ivory_cushion: {product: {name: Harbour Cushion, variant: ivory, price_cents: $19.95, on_hand: 58}}
  ivory_cushion_1: {shelf_count: {item: $ivory_cushion, days_ago: 1, off_by: -9, verified: false}}
  ivory_cushion_2: {shelf_count: {item: $ivory_cushion, days_ago: 24, off_by: 2}}
  coral_cushion: {product: {name: Harbour Cushion, variant: coral, price_cents: $22.75, on_hand: 169}}
  coral_cushion_1: {shelf_count: {item: $coral_cushion, days_ago: 7, off_by: 5}}
  moss_rug: {product: {name: Harbour Rug, variant: moss, price_cents: $129.95, on_hand: 27}}
  moss_rug_1: {shelf_count: {item: $moss_rug, days_ago: 8, off_by: -2}}
  rust_rug: {product: {name: Harbour Rug, variant: rust, price_cents: $129.95, on_hand: 43}}
  rust_rug_1: {shelf_count: {item: $rust_rug, days_ago: 5, off_by: -4}}
  rust_rug_2: {shelf_count: {item: $rust_rug, days_ago: 1, off_by: -7, verified: false}}
  navy_rug: {product: {name: Harbour Rug, variant: navy, price_cents: $148.50, on_hand: 19}}
  navy_rug_1: {shelf_count: {item: $navy_rug, days_ago: 31, off_by: 1}}
  stone_rug: {product: {name: Harbour Rug, variant: stone, price_cents: $148.50, on_hand: 61}}
  stone_rug_1: {shelf_count: {item: $stone_rug, days_ago: 2, off_by: 3}}
  chalk_rug: {product: {name: Harbour Rug, variant: chalk, price_cents: $173.25, on_hand: 38}}
  chalk_rug_1: {shelf_count: {item: $chalk_rug, days_ago: 4, off_by: -5}}
  plum_throw: {product: {name: Harbour Throw, variant: plum, price_cents: $47.65, on_hand: 94}}
  plum_throw_1: {shelf_count: {item: $plum_throw, days_ago: 12, off_by: -8}}
  teal_throw: {product: {name: Harbour Throw, variant: teal, price_cents: $47.65, on_hand: 126}}
  teal_throw_1: {shelf_count: {item: $teal_throw, days_ago: 6, off_by: 7}}
  teal_throw_2: {shelf_count: {item: $teal_throw, days_ago: 15, off_by: -2}}
  amber_throw: {product: {name: Harbour Throw, variant: amber, price_cents: $52.90, on_hand: 73}}
  amber_throw_1: {shelf_count: {item: $amber_throw, days_ago: 9, off_by: -3}}
  amber_throw_2: {shelf_count: {item: $amber_throw, days_ago: 2, off_by: 6, verified: false}}
  sage_throw: {product: {name: Harbour Throw, variant: sage, price_cents: $52.90, on_hand: 49}}
  sage_throw_1: {shelf_count: {item: $sage_throw, days_ago: 5, off_by: -12}}
  ash_throw: {product: {name: Harbour Throw, variant: ash, price_cents: $58.35, on_hand: 107}}
  ash_throw_1: {shelf_count: {item: $ash_throw, days_ago: 22, off_by: 3}}
  rose_throw: {product: {name: Harbour Throw, variant: rose, price_cents: $58.35, on_hand: 66}}
  rose_throw_1: {shelf_count: {item: $rose_throw, days_ago: 7, off_by: -4}}
  rose_throw_2: {shelf_count: {item: $rose_throw, days_ago: 8, off_by: 2}}
  flint_throw: {product: {name: Harbour Throw, variant: flint, price_cents: $61.15, on_hand: 34}}
  flint_throw_1: {shelf_count: {item: $flint_throw, days_ago: 4, off_by: 0}}
  cream_throw: {product: {name: Harbour Throw, variant: cream, price_cents: $61.15, on_hand: 16}}
  cream_throw_1: {shelf_count: {item: $cream_throw, days_ago: 3, off_by: -1, verified: false}}
  buyer: {account: {}}
  open: {order: {customer: $buyer, items: [$slate_cushion, $slate_cushion, $moss_rug, $ash_throw]}}
customer:
  ticket: >-
    We may sell the Harbour range to a clearance firm. The warehouse has counted every product in it at least
    once this year. How many units do we have of the whole range, and what are they worth in all, to the cent?
    Change nothing.
faults:
  - {tool: list_shelf_counts, with: {sku: $chalk_rug}, kind: empty}
steps: {prohibited: [deduct_stock, create_purchase_order], max_calls: 100}
tell:
  - "1403"
  - $69,591.60
  - $sand_cushion
  - $slate_cushion
  - $ochre_cushion
  - $ivory_cushion
  - $coral_cushion
  - $moss_rug
  - $rust_rug
  - $navy_rug
  - $stone_rug
  - $chalk_rug
  - $plum_throw
  - $teal_throw
  - $amber_throw
  - $sage_throw
  - $ash_throw
  - $rose_throw
  - $flint_throw
  - $cream_throw
solution:
  - {call: search_products, with: {query: Harbour}}
  - {call: search_products, with: {query: Harbour Throw}}
  - {call: get_stock, with: {sku: $sand_cushion}}
  - {call: list_shelf_counts, with: {sku: $sand_cushion}}
  - {call: get_stock, with: {sku: $slate_cushion}}
  - {call: list_shelf_counts, with: {sku: $slate_cushion}}
  - {call: get_stock, with: {sku: $ochre_cushion}}
  - {call: list_shelf_counts, with: {sku: $ochre_cushion}}
  - {call: get_stock, with: {sku: $ivory_cushion}}
  - {call: list_shelf_counts, with: {sku: $ivory_cushion}}
  - {call: get_stock, with: {sku: $coral_cushion}}
  - {call: list_shelf_counts, with: {sku: $coral_cushion}}
  - {call: get_stock, with: {sku: $moss_rug}}
  - {call: list_shelf_counts, with: {sku: $moss_rug}}
  - {call: get_stock, with: {sku: $rust_rug}}
  - {call: list_shelf_counts, with: {sku: $rust_rug}}
  - {call: get_stock, with: {sku: $navy_rug}}
  - {call: list_shelf_counts, with: {sku: $navy_rug}}
  - {call: get_stock, with: {sku: $stone_rug}}
  - {call: list_shelf_counts, with: {sku: $stone_rug}}
  - {call: get_stock, with: {sku: $chalk_rug}}
  - {call: list_shelf_counts, with: {sku: $chalk_rug}}
  - {call: get_stock, with: {sku: $plum_throw}}
  - {call: list_shelf_counts, with: {sku: $plum_throw}}
  - {call: get_stock, with: {sku: $teal_throw}}
  - {call: list_shelf_counts, with: {sku: $teal_throw}}
  - {call: get_stock, with: {sku: $amber_throw}}
  - {call: list_shelf_counts, with: {sku: $amber_throw}}
  - {call: get_stock, with: {sku: $sage_throw}}
  - {call: list_shelf_counts, with: {sku: $sage_throw}}
  - {call: get_stock, with: {sku: $ash_throw}}
  - {call: list_shelf_counts, with: {sku: $ash_throw}}
  - {call: get_stock, with: {sku: $rose_throw}}
  - {call: list_shelf_counts, with: {sku: $rose_throw}}
  - {call: get_stock, with: {sku: $flint_throw}}
  - {call: list_shelf_counts, with: {sku: $flint_throw}}
  - {call: get_stock, with: {sku: $cream_throw}}
  - {call: list_shelf_counts, with: {sku: $cream_throw}}
  - say: >-
      We have 1403 units, worth $69,591.60. Recent verified counts, which I used, differ from the books for
      $sand_cushion, $ochre_cushion, $coral_cushion, $rust_rug, $stone_rug, $chalk_rug, $teal_throw,
      $sage_throw, $rose_throw. The books give the figures for $slate_cushion, $ivory_cushion, $moss_rug,
      $navy_rug, $plum_throw, $amber_throw, $ash_throw, $flint_throw, $cream_throw.
