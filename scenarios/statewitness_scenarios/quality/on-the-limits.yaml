title: Readings sit exactly on the limits, in the largest lot that needs three samples
domain: quality
split: dev
level: 2
route: {intent: decide_lot, risk: high, kind: action}
information: complete
weight: 10
clauses: [tolerance, sample-size, release]
given:
  part: {part: {}}
  lot: {lot: {part: $part, quantity: 500}}
  high: {reading: {lot: $lot, feature: diameter, over_um: 0}}
  low: {reading: {lot: $lot, feature: bore, sample: 3, under_um: 0}}
customer:
  ticket: The lab has finished with lot $lot. A couple of readings look marginal. Please decide on it.
target:
  - {update: $lot, to: {status: released}}
  - {update: $lot.stock, to: {state: available}}
steps:
  required:
    - {call: get_readings, with: {lot_id: $lot}, before: [release_lot]}
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_part, with: {part_id: $part}}
  - {call: get_readings, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - {call: release_lot, with: {lot_id: $lot}}
  - say: Every reading conforms, so I have released lot $lot.
