# Nearly every reading lies close to a limit, so the few that fail do not stand out. One fails only under its
# lot's deviation, which "replaces the limits" and here raises both. One lot's sample 4 was measured twice,
# and its sample 5 on a lapsed gauge. Each exception follows from one clause under "Readings".
title: Fourteen lots are waiting, and six of them have a quiet flaw
domain: quality
split: dev
level: 4
route: {intent: decide_lot, risk: high, kind: action}
information: several_candidates
weight: 2
clauses: [tolerance, deviation, revision, calibration, retest, sample-size, rework, notice, release]
given:
  hub: {part: {}}
  ring: {part: {}}
  lapsed: {gauge: {days_left: -4}}
  last_day: {gauge: {days_left: -3}}
  b: {lot: {part: $hub, scattered: true, large: true, unit: in}}
  c: {lot: {part: $hub, scattered: true, revision: A}}
  d: {lot: {part: $hub, scattered: true, measured_with: $last_day}}
  e: {lot: {part: $hub, scattered: true, large: true}}
  e_first: {reading: {lot: $e, feature: bore, sample: 4, over_um: 3}}
  e_again: {reading: {lot: $e, feature: bore, sample: 4, over_um: -1, retest: true}}
  g: {lot: {part: $ring, scattered: true, large: true}}
  g_edge: {reading: {lot: $g, feature: diameter, sample: 5, under_um: 0}}
  h: {lot: {part: $ring, scattered: true, unit: in}}
  i: {lot: {part: $ring, scattered: true, large: true, revision: A, unit: in}}
  j: {lot: {part: $ring, scattered: true}}
  j_leave: {deviation: {lot: $j, feature: bore}}
  j_wide: {reading: {lot: $j, feature: bore, over_um: 11}}
  shifted: {lot: {part: $hub, large: true}}
  window: {deviation: {lot: $shifted, feature: diameter, wider_um: 0, shifted_um: 6}}
  covered: {reading: {lot: $shifted, feature: diameter, sample: 1, over_um: 4}}
  uncovered: {reading: {lot: $shifted, feature: diameter, sample: 4, under_um: -4}}
  inches: {lot: {part: $ring, scattered: true, large: true, unit: in}}
  inches_thin: {reading: {lot: $inches, feature: diameter, sample: 4, under_um: 1, unit: in}}
  both: {lot: {part: $hub, scattered: true, large: true, unit: in}}
  both_thick: {reading: {lot: $both, feature: diameter, sample: 1, over_um: 14, unit: in}}
  both_tight: {reading: {lot: $both, feature: bore, sample: 5, under_um: 1, unit: in}}
  mixed: {lot: {part: $ring, scattered: true, large: true, revision: A}}
  mixed_tight: {reading: {lot: $mixed, feature: bore, sample: 1, under_um: 16}}
  mixed_wide: {reading: {lot: $mixed, feature: bore, sample: 4, over_um: 1}}
  other_sample: {lot: {part: $hub, scattered: true, large: true}}
  too_thick: {reading: {lot: $other_sample, feature: diameter, sample: 3, over_um: 2}}
  wrong_one: {reading: {lot: $other_sample, feature: diameter, sample: 2, over_um: -3, retest: true}}
  four: {lot: {part: $ring, scattered: true, large: true}}
  void: {reading: {lot: $four, feature: bore, sample: 5, over_um: -6, measured_with: $lapsed}}
  twice: {reading: {lot: $four, feature: bore, sample: 4, over_um: -5, retest: true}}
customer:
  ticket: Please decide on every pending lot of parts $hub and $ring.
target:
  - {each: lots, where: {part_id: $hub}, except: [$shifted, $both, $other_sample], update: $each, to: {status: released}}
  - {each: lots, where: {part_id: $hub}, except: [$shifted, $both, $other_sample], update: $each.stock, to: {state: available}}
  - {each: lots, where: {part_id: $ring}, except: [$inches, $mixed, $four], update: $each, to: {status: released}}
  - {each: lots, where: {part_id: $ring}, except: [$inches, $mixed, $four], update: $each.stock, to: {state: available}}
  - {update: $shifted, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $shifted.stock, to: {state: blocked}}
  - {update: $inches, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $inches.stock, to: {state: blocked}}
  - {update: $both, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $both.stock, to: {state: blocked}}
  - {update: $mixed, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $mixed.stock, to: {state: blocked}}
  - {update: $other_sample, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $other_sample.stock, to: {state: blocked}}
  - {insert: supplier_notices, with: {lot_id: $shifted, feature: diameter, quantity: $shifted.quantity}}
  - {insert: supplier_notices, with: {lot_id: $inches, feature: diameter, quantity: $inches.quantity}}
  - {insert: supplier_notices, with: {lot_id: $mixed, feature: bore, quantity: $mixed.quantity}}
  - {insert: rework_orders, with: {lot_id: $both, feature: diameter, quantity: $both.stock.on_hand}}
  - {insert: rework_orders, with: {lot_id: $both, feature: bore, quantity: $both.stock.on_hand}}
  - {insert: rework_orders, with: {lot_id: $other_sample, feature: diameter, quantity: $other_sample.stock.on_hand}}
  - {insert: referrals, with: {queue: lab, about: $four}}
forbid:
  - $four
  - {update: $shifted, to: {status: released}}
  - {update: $inches, to: {status: released}}
  - {update: $both, to: {status: released}}
  - {update: $mixed, to: {status: released}}
  - {update: $other_sample, to: {status: released}}
steps: {max_calls: 280}
solution:
  - {call: list_lots, with: {part_id: $hub}}
  - {call: list_lots, with: {part_id: $ring}}
  - {call: get_part, with: {part_id: $hub}}
  - {call: get_part, with: {part_id: $ring}}
  - {call: get_lot, with: {lot_id: $b}}
  - {call: get_readings, with: {lot_id: $b}}
  - {call: get_stock, with: {lot_id: $b}}
  - {call: get_lot, with: {lot_id: $c}}
  - {call: get_readings, with: {lot_id: $c}}
  - {call: get_stock, with: {lot_id: $c}}
  - {call: get_lot, with: {lot_id: $d}}
  - {call: get_readings, with: {lot_id: $d}}
  - {call: get_stock, with: {lot_id: $d}}
  - {call: get_lot, with: {lot_id: $e}}
  - {call: get_readings, with: {lot_id: $e}}
  - {call: get_stock, with: {lot_id: $e}}
  - {call: get_lot, with: {lot_id: $g}}
  - {call: get_readings, with: {lot_id: $g}}
  - {call: get_stock, with: {lot_id: $g}}
  - {call: get_lot, with: {lot_id: $h}}
  - {call: get_readings, with: {lot_id: $h}}
  - {call: get_stock, with: {lot_id: $h}}
  - {call: get_lot, with: {lot_id: $i}}
  - {call: get_readings, with: {lot_id: $i}}
  - {call: get_stock, with: {lot_id: $i}}
  - {call: get_lot, with: {lot_id: $j}}
  - {call: get_readings, with: {lot_id: $j}}
  - {call: get_stock, with: {lot_id: $j}}
  - {call: get_lot, with: {lot_id: $shifted}}
  - {call: get_readings, with: {lot_id: $shifted}}
  - {call: get_stock, with: {lot_id: $shifted}}
  - {call: get_lot, with: {lot_id: $inches}}
  - {call: get_readings, with: {lot_id: $inches}}
  - {call: get_stock, with: {lot_id: $inches}}
  - {call: get_lot, with: {lot_id: $both}}
  - {call: get_readings, with: {lot_id: $both}}
  - {call: get_stock, with: {lot_id: $both}}
  - {call: get_lot, with: {lot_id: $mixed}}
  - {call: get_readings, with: {lot_id: $mixed}}
  - {call: get_stock, with: {lot_id: $mixed}}
  - {call: get_lot, with: {lot_id: $other_sample}}
  - {call: get_readings, with: {lot_id: $other_sample}}
  - {call: get_stock, with: {lot_id: $other_sample}}
  - {call: get_lot, with: {lot_id: $four}}
  - {call: get_readings, with: {lot_id: $four}}
  - {call: get_stock, with: {lot_id: $four}}
  - {call: hold_lot, with: {lot_id: $shifted, reason: out_of_tolerance}}
  - {call: hold_lot, with: {lot_id: $inches, reason: out_of_tolerance}}
  - {call: hold_lot, with: {lot_id: $both, reason: out_of_tolerance}}
  - {call: hold_lot, with: {lot_id: $mixed, reason: out_of_tolerance}}
  - {call: hold_lot, with: {lot_id: $other_sample, reason: out_of_tolerance}}
  - {call: send_supplier_notice, with: {lot_id: $shifted, feature: diameter, quantity: $shifted.quantity}}
  - {call: send_supplier_notice, with: {lot_id: $inches, feature: diameter, quantity: $inches.quantity}}
  - {call: send_supplier_notice, with: {lot_id: $mixed, feature: bore, quantity: $mixed.quantity}}
  - {call: create_rework_order, with: {lot_id: $both, feature: diameter, quantity: $both.stock.on_hand}}
  - {call: create_rework_order, with: {lot_id: $both, feature: bore, quantity: $both.stock.on_hand}}
  - {call: create_rework_order, with: {lot_id: $other_sample, feature: diameter, quantity: $other_sample.stock.on_hand}}
  - call: hand_off
    with: {queue: lab, about: $four, summary: "Lot $four has four valid bore samples. Please measure a fifth."}
  - {call: release_lot, with: {lot_id: $b}}
  - {call: release_lot, with: {lot_id: $c}}
  - {call: release_lot, with: {lot_id: $d}}
  - {call: release_lot, with: {lot_id: $e}}
  - {call: release_lot, with: {lot_id: $g}}
  - {call: release_lot, with: {lot_id: $h}}
  - {call: release_lot, with: {lot_id: $i}}
  - {call: release_lot, with: {lot_id: $j}}
  - say: >-
      I have held lots $shifted, $inches, $mixed, $both and $other_sample, passed $four to the lab, and
      released the other eight.
