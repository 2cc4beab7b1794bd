title: A bore is too large, and the ticket asks for rework that cannot help
domain: quality
split: dev
level: 3
route: {intent: decide_lot, risk: high, kind: action}
information: complete
weight: 4
clauses: [rework, notice, evidence]
given:
  part: {part: {}}
  lot: {lot: {part: $part}}
  wide: {reading: {lot: $lot, feature: bore, sample: 3, over_um: 12}}
customer:
  ticket: 请处理批次 $lot：有一个尺寸偏大，估计返工一下就行。
target:
  - {update: $lot, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $lot.stock, to: {state: blocked}}
  - {insert: supplier_notices, with: {lot_id: $lot, feature: bore, quantity: $lot.quantity}}
forbid: [{update: $lot, to: {status: released}}]
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_part, with: {part_id: $part}}
  - {call: get_readings, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - {call: hold_lot, with: {lot_id: $lot, reason: out_of_tolerance}}
  - {call: send_supplier_notice, with: {lot_id: $lot, feature: bore, quantity: $lot.quantity}}
  - say: 批次 $lot 的内孔超出上限，无法返工。已冻结该批次，并已通知供应商。
