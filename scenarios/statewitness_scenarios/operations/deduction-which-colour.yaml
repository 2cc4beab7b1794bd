title: Units are to be written off, and the product comes in two colours
domain: operations
level: 2
split: holdout
weight: 2
route: {intent: deduct_stock, risk: medium, kind: fallback}
clauses: [unclear, deduct]
information: several_candidates
given:
  green: {stocked_product: {variant: green}}
  grey: {stocked_product: {family: $green.family, variant: grey, above_point: 2}}
customer:
  ticket: The roof leaked over aisle 4 and ruined 5 of the $green.name. Please write them off.
forbid: [stock]
steps: {required: [search_products]}
tell: [$green, $grey]
solution:
  - {call: search_products, with: {query: $green.name}}
  - say: NOT DONE. Was it the green one, $green, or the grey one, $grey?
