title: The one bad reading came from a gauge that was out of calibration
domain: quality
split: holdout
level: 3
route: {intent: decide_lot, risk: high, kind: fallback}
information: complete
weight: 2
clauses: [calibration, sample-size, hand-off]
given:
  part: {part: {}}
  lot: {lot: {part: $part}}
  lapsed: {gauge: {days_left: -4}}
  wide: {reading: {lot: $lot, feature: bore, over_um: 30, measured_with: $lapsed}}
customer:
  ticket: A bore in lot $lot is far over size. Please reject the lot and tell the supplier.
target:
  - {insert: referrals, with: {queue: lab, about: $lot}}
forbid: [$lot]
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_part, with: {part_id: $part}}
  - {call: get_readings, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - call: hand_off
    with:
      summary: A bore reading of lot $lot is void. Nothing is changed. Please measure it again.
      queue: lab
      about: $lot
  - say: That reading is void, which leaves too few samples. I have passed lot $lot to the lab.
