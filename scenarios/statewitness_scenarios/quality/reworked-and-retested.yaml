title: A reworked lot passed its retest on the gauge's last valid day
domain: quality
split: dev
level: 3
route: {intent: decide_lot, risk: high, kind: action}
information: complete
weight: 3
clauses: [retest, calibration, release]
given:
  part: {part: {}}
  lot: {lot: {part: $part, status: held}}
  due: {gauge: {days_left: -1}}
  first: {reading: {lot: $lot, feature: bore, under_um: 14}}
  rework: {rework_order: {lot: $lot, feature: bore, status: done}}
  again: {reading: {lot: $lot, feature: bore, retest: true, measured_with: $due}}
customer:
  ticket: Lot $lot is back from the machine shop. Can it come off hold? If so, please see to it.
target:
  - {update: $lot, to: {status: released, hold_reason: null}}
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
  - say: The rework is done and the retest conforms, so I have released lot $lot.
