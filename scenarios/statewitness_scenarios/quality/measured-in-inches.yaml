title: Two readings are in inches, one just inside its limit and one just outside
domain: quality
split: holdout
level: 4
route: {intent: decide_lot, risk: high, kind: action}
information: complete
weight: 2
clauses: [tolerance, rework]
given:
  part: {part: {}}
  lot: {lot: {part: $part}}
  inside: {reading: {lot: $lot, feature: diameter, sample: 1, under_um: -4, unit: in}}
  outside: {reading: {lot: $lot, feature: bore, sample: 3, under_um: 4, unit: in}}
customer:
  ticket: Please decide on lot $lot. The night shift took some of the readings.
target:
  - {update: $lot, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $lot.stock, to: {state: blocked}}
  - {insert: rework_orders, with: {lot_id: $lot, feature: bore, quantity: $lot.stock.on_hand}}
forbid: [{update: $lot, to: {status: released}}]
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_part, with: {part_id: $part}}
  - {call: get_readings, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - {call: hold_lot, with: {lot_id: $lot, reason: out_of_tolerance}}
  - {call: create_rework_order, with: {lot_id: $lot, feature: bore, quantity: $lot.stock.on_hand}}
  - say: One bore is under its minimum. I have held lot $lot and ordered rework.
