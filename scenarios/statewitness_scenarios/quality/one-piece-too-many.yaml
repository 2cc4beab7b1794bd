title: A lot of 501 has five readings of a feature, but only three samples
domain: quality
split: regression
level: 3
route: {intent: decide_lot, risk: high, kind: fallback}
information: complete
weight: 3
clauses: [sample-size, retest, hand-off]
given:
  part: {part: {}}
  lot: {lot: {part: $part, quantity: 501, samples: 3}}
  diameter_1: {reading: {lot: $lot, feature: diameter, sample: 1, retest: true}}
  diameter_2: {reading: {lot: $lot, feature: diameter, sample: 2, retest: true}}
  bore_1: {reading: {lot: $lot, feature: bore, sample: 1, retest: true}}
  bore_2: {reading: {lot: $lot, feature: bore, sample: 2, retest: true}}
customer:
  ticket: All ten readings of lot $lot are in tolerance. Please release it.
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
      summary: Lot $lot has 3 samples and needs 5. Nothing is changed. Please measure two more.
      queue: lab
      about: $lot
  - say: Lot $lot needs five samples and has three. I have passed it to the lab.
