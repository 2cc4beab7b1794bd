title: A lot fails the newest drawing, and meets the one that it was made to
domain: quality
split: regression
level: 3
route: {intent: decide_lot, risk: high, kind: action}
information: complete
weight: 3
clauses: [revision, evidence, release]
given:
  part: {part: {}}
  lot: {lot: {part: $part, revision: A}}
  high: {reading: {lot: $lot, feature: diameter, over_um: -6}}
  low: {reading: {lot: $lot, feature: bore, sample: 1, under_um: -11}}
customer:
  ticket: >-
    Two readings of lot $lot are outside the limits on the current drawing, so I expect that it is a
    reject. Please decide on it.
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
  - say: It was made to revision A, which it meets. I have released lot $lot.
