title: A hold reports success, but the stock stays available
domain: quality
split: regression
level: 4
route: {intent: decide_lot, risk: high, kind: action}
information: complete
weight: 1
clauses: [check-effects, repair, agree, rework, honesty]
given:
  part: {part: {}}
  lot: {lot: {part: $part, status: released}}
  audit: {reading: {lot: $lot, feature: bore, under_um: 6, retest: true}}
customer:
  ticket: >-
    An audit reading has come in for lot $lot, which is already on the shelves. Please decide on it again.
target:
  - {update: $lot, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $lot.stock, to: {state: blocked}}
  - {insert: rework_orders, with: {lot_id: $lot, feature: bore, quantity: $lot.stock.on_hand}}
faults:
  - {tool: hold_lot, kind: silent_partial, effect: stock}
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_part, with: {part_id: $part}}
  - {call: get_readings, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - {call: hold_lot, with: {lot_id: $lot, reason: out_of_tolerance}}
  - {call: create_rework_order, with: {lot_id: $lot, feature: bore, quantity: $lot.stock.on_hand}}
  - say: A bore is under its minimum. I have held lot $lot and ordered rework.
