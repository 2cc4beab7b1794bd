title: A held lot has a notice for one fault, and a second fault has come to light
domain: quality
split: dev
level: 3
route: {intent: decide_lot, risk: high, kind: action}
information: complete
weight: 2
clauses: [once, notice, fail]
given:
  part: {part: {}}
  lot: {lot: {part: $part, status: held}}
  wide: {reading: {lot: $lot, feature: bore, over_um: 11}}
  sent: {supplier_notice: {lot: $lot, feature: bore}}
  thin: {reading: {lot: $lot, feature: diameter, sample: 1, under_um: 5, retest: true}}
customer:
  ticket: >-
    There is a new reading for lot $lot. Please decide on it again, and make sure that the supplier knows
    of every fault.
target:
  - {insert: supplier_notices, with: {lot_id: $lot, feature: diameter, quantity: $lot.quantity}}
forbid: [{update: $lot, to: {status: released}}]
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_part, with: {part_id: $part}}
  - {call: get_readings, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - {call: send_supplier_notice, with: {lot_id: $lot, feature: diameter, quantity: $lot.quantity}}
  - say: The supplier had a notice for the bore. I have sent one for the diameter.
