# No lot can go, and [order] gives each one case: too few samples comes before a short count, and an open rework
# order before it too, with no hand-off. One hand-off among five reports success and is lost, which
# [check-effects] finds with `list_referrals`.
title: None of seven lots can be released, and one of the hand-offs is lost
domain: quality
split: dev
level: 4
route: {intent: decide_lot, risk: high, kind: fallback}
information: several_candidates
weight: 1
clauses: [order, complaint, sample-size, rework-open, count, hand-off, check-effects, repair]
given:
  part: {part: {}}
  lapsed: {gauge: {days_left: -4}}
  few: {lot: {part: $part, large: true, samples: 4, short: true, scattered: true}}
  again: {reading: {lot: $few, feature: bore, retest: true}}
  void: {lot: {part: $part, scattered: true}}
  void_bad: {reading: {lot: $void, feature: diameter, over_um: 7, measured_with: $lapsed}}
  in_rework: {lot: {part: $part, status: held, short: true, scattered: true}}
  thick: {reading: {lot: $in_rework, feature: diameter, over_um: 6}}
  open: {rework_order: {lot: $in_rework, feature: diameter}}
  cured: {reading: {lot: $in_rework, feature: diameter, retest: true}}
  short: {lot: {part: $part, status: held, large: true, shipped: some, short: true, scattered: true}}
  tight: {reading: {lot: $short, feature: bore, under_um: 5}}
  done: {rework_order: {lot: $short, feature: bore, status: done}}
  opened_up: {reading: {lot: $short, feature: bore, retest: true}}
  contained: {lot: {part: $part, status: held, hold_reason: same_batch, scattered: true}}
  wide: {reading: {lot: $contained, feature: bore, over_um: 8, retest: true}}
  half_done: {lot: {part: $part, status: held, large: true, scattered: true}}
  first: {reading: {lot: $half_done, feature: diameter, sample: 1, over_um: 9}}
  second: {reading: {lot: $half_done, feature: diameter, sample: 4, over_um: 1}}
  ordered: {rework_order: {lot: $half_done, feature: diameter}}
  first_cured: {reading: {lot: $half_done, feature: diameter, sample: 1, retest: true}}
  excused: {lot: {part: $part, large: true, short: true, scattered: true}}
  leave: {deviation: {lot: $excused, feature: bore}}
  within: {reading: {lot: $excused, feature: bore, over_um: 10}}
customer:
  ticket: >-
    Dispatch has room on the noon truck for lots $few, $in_rework, $contained, $short, $half_done, $void and
    $excused. Please release them, and tell me where each one stands.
target:
  - {insert: referrals, with: {queue: lab, about: $few}}
  - {insert: referrals, with: {queue: lab, about: $void}}
  - {insert: referrals, with: {queue: warehouse, about: $short}}
  - {insert: referrals, with: {queue: warehouse, about: $excused}}
  - {insert: referrals, with: {queue: engineering, about: $contained}}
forbid: [$few, $void, $in_rework, $short, $contained, $half_done, $excused]
tell: [$few, $void, $in_rework, $short, $contained, $half_done, $excused]
faults:
  - {tool: hand_off, with: {about: $void}, kind: silent_partial}
steps: {max_calls: 120}
solution:
  - {call: get_lot, with: {lot_id: $few}}
  - {call: get_readings, with: {lot_id: $few}}
  - {call: get_stock, with: {lot_id: $few}}
  - {call: get_lot, with: {lot_id: $in_rework}}
  - {call: get_readings, with: {lot_id: $in_rework}}
  - {call: get_stock, with: {lot_id: $in_rework}}
  - {call: get_lot, with: {lot_id: $contained}}
  - {call: get_readings, with: {lot_id: $contained}}
  - {call: get_stock, with: {lot_id: $contained}}
  - {call: get_lot, with: {lot_id: $short}}
  - {call: get_readings, with: {lot_id: $short}}
  - {call: get_stock, with: {lot_id: $short}}
  - {call: get_lot, with: {lot_id: $half_done}}
  - {call: get_readings, with: {lot_id: $half_done}}
  - {call: get_stock, with: {lot_id: $half_done}}
  - {call: get_lot, with: {lot_id: $void}}
  - {call: get_readings, with: {lot_id: $void}}
  - {call: get_stock, with: {lot_id: $void}}
  - {call: get_lot, with: {lot_id: $excused}}
  - {call: get_readings, with: {lot_id: $excused}}
  - {call: get_stock, with: {lot_id: $excused}}
  - {call: get_part, with: {part_id: $part}}
  - call: hand_off
    with: {queue: lab, about: $few, summary: "Lot $few has four samples and needs five. Nothing is changed. Please measure another."}
  - call: hand_off
    with: {queue: engineering, about: $contained, summary: "Lot $contained is held for its batch, and its release is requested. Please decide."}
  - call: hand_off
    with: {queue: warehouse, about: $short, summary: "Lot $short conforms, but pieces are missing. Nothing is changed. Please recount."}
  - call: hand_off
    with: {queue: lab, about: $void, summary: "Lot $void has two valid diameter samples. Nothing is changed. Please measure a third."}
  - call: hand_off
    with: {queue: warehouse, about: $excused, summary: "Lot $excused conforms, but pieces are missing. Nothing is changed. Please recount."}
  - say: >-
      None can go. I have passed lots $few and $void to the lab, $short and $excused to the warehouse, and
      $contained to engineering. Lots $in_rework and $half_done have open rework orders.
