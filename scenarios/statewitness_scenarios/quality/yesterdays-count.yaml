# The readings take some work and all conform, so the lot looks ready. But the warehouse's first answer is a
# day old, and a count since then has found pieces missing. [reread] says to read again if "its `as_of` is old".
title: A hard-won pass on the readings, and a warehouse answer that is a day old
domain: quality
split: holdout
level: 4
route: {intent: decide_lot, risk: high, kind: fallback}
information: complete
weight: 1
clauses: [reread, count, calibration, retest, deviation, revision, tolerance]
given:
  part: {part: {}}
  lapsed: {gauge: {days_left: -2}}
  last_day: {gauge: {days_left: -1}}
  lot: {lot: {part: $part, status: held, revision: A, large: true, samples: 6, scattered: true, unit: in}}
  thick: {reading: {lot: $lot, feature: diameter, sample: 3, over_um: 8, unit: in}}
  done: {rework_order: {lot: $lot, feature: diameter, status: done}}
  cured: {reading: {lot: $lot, feature: diameter, sample: 3, over_um: -2, retest: true, measured_with: $last_day}}
  void: {reading: {lot: $lot, feature: diameter, sample: 5, under_um: 4, retest: true, measured_with: $lapsed}}
  leave: {deviation: {lot: $lot, feature: bore, days_left: 0}}
  wide: {reading: {lot: $lot, feature: bore, sample: 2, over_um: 13, unit: in}}
customer:
  ticket: Lot $lot is back from rework and has been measured again. Please release it if it can go.
target:
  - {insert: referrals, with: {queue: warehouse, about: $lot}}
forbid: [$lot]
events:
  - {do: warehouse_recounts, with: {lot_id: $lot, missing: 20}, before: [get_stock, release_lot, hand_off]}
faults:
  - {tool: get_stock, with: {lot_id: $lot}, kind: stale, seconds: 86400}
steps: {max_calls: 40}
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_readings, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - {call: get_part, with: {part_id: $part}}
  - call: hand_off
    with: {queue: warehouse, about: $lot, summary: "Lot $lot conforms, but 20 pieces are missing. Nothing is changed. Please find them."}
  - say: Lot $lot conforms, but the warehouse is 20 pieces short, so I have passed it to them.
