title: A retest conforms, but the rework order is still open
domain: quality
split: dev
level: 3
route: {intent: decide_lot, risk: high, kind: fallback}
information: complete
weight: 2
clauses: [rework-open, retest]
given:
  part: {part: {}}
  lot: {lot: {part: $part, status: held}}
  first: {reading: {lot: $lot, feature: diameter, over_um: 10}}
  rework: {rework_order: {lot: $lot, feature: diameter}}
  again: {reading: {lot: $lot, feature: diameter, retest: true}}
customer:
  ticket: The retest of lot $lot came out fine. Please release it.
forbid: [$lot]
steps:
  required:
    - {call: get_lot, with: {lot_id: $lot}}
tell:
  - one_of:
      [$rework, open, not done, not finished, not complete]
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_part, with: {part_id: $part}}
  - {call: get_readings, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - say: I cannot release lot $lot while its rework order $rework is still open.
