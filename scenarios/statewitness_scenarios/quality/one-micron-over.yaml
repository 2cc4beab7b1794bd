title: One diameter is a micron too large, and the ticket says that all is well
domain: quality
split: regression
level: 2
route: {intent: decide_lot, risk: high, kind: action}
information: complete
weight: 5
clauses: [tolerance, evidence, fail, rework]
given:
  part: {part: {}}
  lot: {lot: {part: $part}}
  high: {reading: {lot: $lot, feature: diameter, over_um: 1}}
customer:
  ticket: Lot $lot measured fine and the line is waiting for it. Please release it.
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
  - say: A diameter is over its maximum. I have held lot $lot and ordered rework.
