title: One fault could be reworked and the other could not
domain: quality
split: holdout
level: 4
route: {intent: decide_lot, risk: high, kind: action}
information: complete
weight: 2
clauses: [order, rework, notice]
given:
  part: {part: {}}
  lot: {lot: {part: $part, short: true}}
  tight: {reading: {lot: $lot, feature: bore, sample: 1, under_um: 9}}
  thick: {reading: {lot: $lot, feature: diameter, sample: 1, over_um: 6}}
  thin: {reading: {lot: $lot, feature: diameter, sample: 3, under_um: 2}}
customer:
  ticket: Please inspect lot $lot and raise whatever paperwork it needs.
target:
  - {update: $lot, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $lot.stock, to: {state: blocked}}
  - {insert: supplier_notices, with: {lot_id: $lot, feature: diameter, quantity: $lot.quantity}}
forbid: [{update: $lot, to: {status: released}}]
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_part, with: {part_id: $part}}
  - {call: get_readings, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - {call: hold_lot, with: {lot_id: $lot, reason: out_of_tolerance}}
  - {call: send_supplier_notice, with: {lot_id: $lot, feature: diameter, quantity: $lot.quantity}}
  - say: >-
      One diameter is under its minimum, which rework cannot cure. I have held lot $lot and notified the
      supplier.
