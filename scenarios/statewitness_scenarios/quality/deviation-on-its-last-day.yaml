title: A deviation that runs out today covers the one high reading
domain: quality
split: dev
level: 3
route: {intent: decide_lot, risk: high, kind: action}
information: complete
weight: 2
clauses: [deviation, release]
given:
  part: {part: {}}
  lot: {lot: {part: $part}}
  high: {reading: {lot: $lot, feature: bore, over_um: 15}}
  leave: {deviation: {lot: $lot, feature: bore, wider_um: 15, days_left: 0}}
customer:
  ticket: 请对批次 $lot 做出判定，有一个内孔读数好像超差了。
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
  - say: 该读数在仍然有效的偏差许可范围内，批次 $lot 已放行。
