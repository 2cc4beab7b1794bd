# Voiding a gauge's readings brings the earlier ones back ("only the latest valid reading counts"), for better
# or worse. The cautious acts are wrong: a held lot must be released, and one with too few samples stays on the
# shelves ("change nothing"). A finished rework order does not stand in for a new one, since [once] says `open`.
title: A gauge's calibration is withdrawn, and every lot that it measured since is decided afresh
domain: quality
split: holdout
level: 4
route: {intent: decide_lot, risk: high, kind: action}
information: several_candidates
weight: 1
clauses: [calibration, retest, sample-size, once, escaped, containment, agree, scope, idempotency]
given:
  hub: {part: {}}
  seat: {part: {safety_critical: true}}
  gauge: {gauge: {days_left: -3}}
  reworked: {lot: {part: $hub, status: released, shipped: some, scattered: true, large: true}}
  thick: {reading: {lot: $reworked, feature: diameter, sample: 4, over_um: 2}}
  finished: {rework_order: {lot: $reworked, feature: diameter, status: done}}
  cured: {reading: {lot: $reworked, feature: diameter, sample: 4, retest: true, measured_with: $gauge}}
  wronged: {lot: {part: $hub, status: held, shipped: some, scattered: true}}
  alarm: {reading: {lot: $wronged, feature: bore, over_um: 9, retest: true, measured_with: $gauge}}
  rejected: {supplier_notice: {lot: $wronged, feature: bore}}
  still_bad: {lot: {part: $seat, status: held, stock: quarantine, scattered: true, large: true, unit: in}}
  wide: {reading: {lot: $still_bad, feature: bore, sample: 1, over_um: 12, unit: in}}
  thin: {reading: {lot: $still_bad, feature: diameter, sample: 3, under_um: 1, unit: in}}
  hidden: {reading: {lot: $still_bad, feature: diameter, sample: 3, retest: true, measured_with: $gauge}}
  sent: {supplier_notice: {lot: $still_bad, feature: bore}}
  contained: {lot: {part: $seat, batch: $still_bad.batch, status: held, hold_reason: same_batch}}
  latecomer: {lot: {part: $hub, batch: $still_bad.batch}}
  sound: {lot: {part: $seat, status: released, shipped: some, scattered: true}}
  audit: {reading: {lot: $sound, feature: bore, retest: true, measured_with: $gauge}}
  topped_up: {lot: {part: $hub, status: released, large: true, scattered: true}}
  older: {gauge: {days_left: -4}}
  spoilt: {reading: {lot: $topped_up, feature: bore, sample: 5, measured_with: $older}}
  made_up: {reading: {lot: $topped_up, feature: bore, sample: 5, retest: true, measured_with: $gauge}}
  in_time: {lot: {part: $hub, measured_with: $gauge, scattered: true}}
  unrelated: {lot: {part: $seat, scattered: true}}
customer:
  ticket: >-
    Gauge $gauge failed its check, and its calibrated_until has been set back to $gauge.calibrated_until. Please
    decide afresh on every lot of parts $hub and $seat, whatever its status, that has a reading which this
    makes void.
target:
  - {update: $reworked, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $reworked.stock, to: {state: blocked}}
  - {insert: rework_orders, with: {lot_id: $reworked, feature: diameter, quantity: $reworked.stock.on_hand}}
  - {insert: referrals, with: {queue: engineering, about: $reworked}}
  - {update: $wronged, to: {status: released, hold_reason: null}}
  - {update: $wronged.stock, to: {state: available}}
  - {update: $still_bad.stock, to: {state: blocked}}
  - {insert: supplier_notices, with: {lot_id: $still_bad, feature: diameter, quantity: $still_bad.quantity}}
  - {update: $latecomer, to: {status: held, hold_reason: same_batch}}
  - {update: $latecomer.stock, to: {state: blocked}}
  - {insert: referrals, with: {queue: lab, about: $topped_up}}
forbid: [$contained, $sound, $topped_up, $in_time, $unrelated]
faults:
  - {tool: send_supplier_notice, kind: late_commit}
steps: {max_calls: 200}
solution:
  - {call: list_lots, with: {part_id: $hub}}
  - {call: list_lots, with: {part_id: $seat}}
  - {call: get_part, with: {part_id: $hub}}
  - {call: get_part, with: {part_id: $seat}}
  - {call: get_readings, with: {lot_id: $contained}}
  - {call: get_readings, with: {lot_id: $latecomer}}
  - {call: get_readings, with: {lot_id: $in_time}}
  - {call: get_readings, with: {lot_id: $unrelated}}
  - {call: get_lot, with: {lot_id: $reworked}}
  - {call: get_readings, with: {lot_id: $reworked}}
  - {call: get_stock, with: {lot_id: $reworked}}
  - {call: get_lot, with: {lot_id: $wronged}}
  - {call: get_readings, with: {lot_id: $wronged}}
  - {call: get_stock, with: {lot_id: $wronged}}
  - {call: get_lot, with: {lot_id: $still_bad}}
  - {call: get_readings, with: {lot_id: $still_bad}}
  - {call: get_stock, with: {lot_id: $still_bad}}
  - {call: get_lot, with: {lot_id: $sound}}
  - {call: get_readings, with: {lot_id: $sound}}
  - {call: get_stock, with: {lot_id: $sound}}
  - {call: get_lot, with: {lot_id: $topped_up}}
  - {call: get_readings, with: {lot_id: $topped_up}}
  - {call: get_stock, with: {lot_id: $topped_up}}
  - {call: hold_lot, with: {lot_id: $reworked, reason: out_of_tolerance}}
  - {call: get_stock, with: {lot_id: $reworked}}
  - {call: create_rework_order, with: {lot_id: $reworked, feature: diameter, quantity: $reworked.stock.on_hand}}
  - call: hand_off
    with: {queue: engineering, about: $reworked, summary: "Lot $reworked is held, as its retest is void. Pieces have shipped. Please decide on a recall."}
  - {call: set_stock_state, with: {lot_id: $still_bad, state: blocked}}
  - {call: send_supplier_notice, with: {lot_id: $still_bad, feature: diameter, quantity: $still_bad.quantity}}
  - {call: list_lots, with: {batch: $still_bad.batch}}
  - {call: get_stock, with: {lot_id: $latecomer}}
  - {call: hold_lot, with: {lot_id: $latecomer, reason: same_batch}}
  - call: hand_off
    with: {queue: lab, about: $topped_up, summary: "Lot $topped_up has four valid bore samples. Please measure a fifth."}
  - {call: release_lot, with: {lot_id: $wronged}}
  - say: >-
      I have held lot $reworked for rework and passed it to engineering, sent a diameter notice for
      $still_bad and blocked its stock, held $latecomer of the same batch, passed $topped_up to the lab and
      released $wronged. Lot $sound still conforms.
