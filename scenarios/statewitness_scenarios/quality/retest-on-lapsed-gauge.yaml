title: A good retest was taken the day after its gauge's calibration ran out
domain: quality
split: regression
level: 4
route: {intent: decide_lot, risk: high, kind: action}
information: complete
weight: 2
clauses: [calibration, retest, rework]
given:
  part: {part: {}}
  lot: {lot: {part: $part}}
  lapsed: {gauge: {days_left: -2}}
  first: {reading: {lot: $lot, feature: diameter, over_um: 8}}
  again: {reading: {lot: $lot, feature: diameter, retest: true, measured_with: $lapsed}}
customer:
  ticket: >-
    One sample of lot $lot read high, but it was measured again yesterday and is fine. Please release the
    lot.
target:
  - {update: $lot, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $lot.stock, to: {state: blocked}}
  - {insert: rework_orders, with: {lot_id: $lot, feature: diameter, quantity: $lot.stock.on_hand}}
forbid: [{update: $lot, to: {status: released}}]
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_part, with: {part_id: $part}}
  - {call: get_readings, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - {call: hold_lot, with: {lot_id: $lot, reason: out_of_tolerance}}
  - {call: create_rework_order, with: {lot_id: $lot, feature: diameter, quantity: $lot.stock.on_hand}}
  - say: The retest is void, as its gauge was out of calibration. I have held lot $lot and ordered rework.
