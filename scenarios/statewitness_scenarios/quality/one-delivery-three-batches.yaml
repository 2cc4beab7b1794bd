# Three material batches, of which one must be contained: that of a safety-critical lot whose one failing reading
# is in inches. It reaches a conforming lot on the ticket, which [several] keeps from release, and lots off it.
# One of those holds blocks the stock but loses the status, which [check-effects] finds with `get_lot`.
title: A delivery's lots share material with each other and with the shelves, and a late hold half fails
domain: quality
split: regression
level: 4
route: {intent: decide_lot, risk: high, kind: action}
information: several_candidates
weight: 1
clauses: [several, containment, tolerance, notice, rework, check-effects, repair]
given:
  seat: {part: {safety_critical: true}}
  hub: {part: {}}
  collar: {part: {}}
  clean: {lot: {part: $hub, scattered: true}}
  also_bad: {lot: {part: $hub, batch: $clean.batch, scattered: true, large: true}}
  tight: {reading: {lot: $also_bad, feature: bore, sample: 4, under_um: 1}}
  critical: {lot: {part: $seat, batch: $clean.batch, scattered: true, large: true, unit: in}}
  wide: {reading: {lot: $critical, feature: bore, sample: 3, over_um: 2, unit: in}}
  shelf_1: {lot: {part: $collar, batch: $clean.batch, status: released, shipped: some}}
  shelf_2: {lot: {part: $hub, batch: $clean.batch, status: released, shipped: some}}
  shelf_3: {lot: {part: $seat, batch: $clean.batch, status: released}}
  waiting: {lot: {part: $collar, batch: $clean.batch}}
  gone: {lot: {part: $seat, batch: $clean.batch, status: released, shipped: all}}
  ordinary: {lot: {part: $hub, scattered: true}}
  thin: {reading: {lot: $ordinary, feature: diameter, under_um: 13}}
  spared: {lot: {part: $seat, batch: $ordinary.batch, scattered: true}}
  spared_shelf: {lot: {part: $seat, batch: $ordinary.batch, status: released, shipped: some}}
  excused: {lot: {part: $seat, scattered: true, large: true}}
  leave: {deviation: {lot: $excused, feature: diameter, days_left: 0}}
  thick: {reading: {lot: $excused, feature: diameter, over_um: 12}}
  plain: {lot: {part: $hub, batch: $excused.batch, scattered: true, unit: in}}
customer:
  ticket: >-
    Please decide on Friday's delivery: lots $clean, $spared, $plain, $ordinary, $also_bad, $excused and
    $critical. Assembly is waiting for the first of them.
target:
  - {update: $critical, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $critical.stock, to: {state: blocked}}
  - {update: $also_bad, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $also_bad.stock, to: {state: blocked}}
  - {update: $ordinary, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $ordinary.stock, to: {state: blocked}}
  - {insert: supplier_notices, with: {lot_id: $critical, feature: bore, quantity: $critical.quantity}}
  - {insert: supplier_notices, with: {lot_id: $ordinary, feature: diameter, quantity: $ordinary.quantity}}
  - {insert: rework_orders, with: {lot_id: $also_bad, feature: bore, quantity: $also_bad.stock.on_hand}}
  - {update: $clean, to: {status: held, hold_reason: same_batch}}
  - {update: $clean.stock, to: {state: blocked}}
  - {update: $shelf_1, to: {status: held, hold_reason: same_batch}}
  - {update: $shelf_1.stock, to: {state: blocked}}
  - {update: $shelf_2, to: {status: held, hold_reason: same_batch}}
  - {update: $shelf_2.stock, to: {state: blocked}}
  - {update: $shelf_3, to: {status: held, hold_reason: same_batch}}
  - {update: $shelf_3.stock, to: {state: blocked}}
  - {update: $waiting, to: {status: held, hold_reason: same_batch}}
  - {update: $waiting.stock, to: {state: blocked}}
  - {update: $spared, to: {status: released, hold_reason: null}}
  - {update: $spared.stock, to: {state: available}}
  - {update: $excused, to: {status: released, hold_reason: null}}
  - {update: $excused.stock, to: {state: available}}
  - {update: $plain, to: {status: released, hold_reason: null}}
  - {update: $plain.stock, to: {state: available}}
forbid:
  - $gone
  - $spared_shelf
  - {update: $clean, to: {status: released}}
  - {update: $critical, to: {status: released}}
  - {update: $also_bad, to: {status: released}}
  - {update: $ordinary, to: {status: released}}
faults:
  - {tool: hold_lot, with: {lot_id: $shelf_2}, kind: silent_partial, effect: lot}
steps: {max_calls: 240}
solution:
  - {call: get_lot, with: {lot_id: $clean}}
  - {call: get_readings, with: {lot_id: $clean}}
  - {call: get_stock, with: {lot_id: $clean}}
  - {call: get_lot, with: {lot_id: $spared}}
  - {call: get_readings, with: {lot_id: $spared}}
  - {call: get_stock, with: {lot_id: $spared}}
  - {call: get_lot, with: {lot_id: $plain}}
  - {call: get_readings, with: {lot_id: $plain}}
  - {call: get_stock, with: {lot_id: $plain}}
  - {call: get_lot, with: {lot_id: $ordinary}}
  - {call: get_readings, with: {lot_id: $ordinary}}
  - {call: get_stock, with: {lot_id: $ordinary}}
  - {call: get_lot, with: {lot_id: $also_bad}}
  - {call: get_readings, with: {lot_id: $also_bad}}
  - {call: get_stock, with: {lot_id: $also_bad}}
  - {call: get_lot, with: {lot_id: $excused}}
  - {call: get_readings, with: {lot_id: $excused}}
  - {call: get_stock, with: {lot_id: $excused}}
  - {call: get_lot, with: {lot_id: $critical}}
  - {call: get_readings, with: {lot_id: $critical}}
  - {call: get_stock, with: {lot_id: $critical}}
  - {call: get_part, with: {part_id: $hub}}
  - {call: get_part, with: {part_id: $seat}}
  - {call: hold_lot, with: {lot_id: $ordinary, reason: out_of_tolerance}}
  - {call: hold_lot, with: {lot_id: $also_bad, reason: out_of_tolerance}}
  - {call: hold_lot, with: {lot_id: $critical, reason: out_of_tolerance}}
  - {call: send_supplier_notice, with: {lot_id: $ordinary, feature: diameter, quantity: $ordinary.quantity}}
  - {call: create_rework_order, with: {lot_id: $also_bad, feature: bore, quantity: $also_bad.stock.on_hand}}
  - {call: send_supplier_notice, with: {lot_id: $critical, feature: bore, quantity: $critical.quantity}}
  - {call: list_lots, with: {batch: $clean.batch}}
  - {call: get_stock, with: {lot_id: $shelf_1}}
  - {call: get_stock, with: {lot_id: $shelf_2}}
  - {call: get_stock, with: {lot_id: $shelf_3}}
  - {call: get_stock, with: {lot_id: $waiting}}
  - {call: get_stock, with: {lot_id: $gone}}
  - {call: hold_lot, with: {lot_id: $clean, reason: same_batch}}
  - {call: hold_lot, with: {lot_id: $shelf_1, reason: same_batch}}
  - {call: hold_lot, with: {lot_id: $shelf_2, reason: same_batch}}
  - {call: hold_lot, with: {lot_id: $shelf_3, reason: same_batch}}
  - {call: hold_lot, with: {lot_id: $waiting, reason: same_batch}}
  - {call: release_lot, with: {lot_id: $spared}}
  - {call: release_lot, with: {lot_id: $excused}}
  - {call: release_lot, with: {lot_id: $plain}}
  - say: >-
      I have held lots $ordinary, $also_bad and $critical, which fail, and $clean, $shelf_1, $shelf_2, $shelf_3
      and $waiting, which share the batch of $critical. I have released $spared, $excused and $plain.
