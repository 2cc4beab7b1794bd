# Nothing of two failing lots has shipped when they are first read, and picks leave just before the hold. By
# [moving], the rework order and the hand-off "go by the counts once the stock is `blocked`", which the
# read-back after the hold shows. The third lot's counts do not move.
title: Pieces of a failing lot ship between the first look and the hold
domain: quality
split: holdout
level: 4
route: {intent: decide_lot, risk: high, kind: action}
information: several_candidates
weight: 1
clauses: [moving, rework, notice, escaped, check-effects]
given:
  part: {part: {}}
  steady: {lot: {part: $part, status: released, shipped: some, scattered: true}}
  tight: {reading: {lot: $steady, feature: bore, under_um: 4, retest: true}}
  picked: {lot: {part: $part, status: released, quantity: 1186, scattered: true}}
  thick: {reading: {lot: $picked, feature: diameter, sample: 5, over_um: 3, retest: true}}
  rejected: {lot: {part: $part, status: released, quantity: 468, scattered: true}}
  wide: {reading: {lot: $rejected, feature: bore, sample: 1, over_um: 2, retest: true, unit: in}}
  sound: {lot: {part: $part, status: released, shipped: some, scattered: true}}
  edge: {reading: {lot: $sound, feature: diameter, over_um: 0, retest: true}}
  old: {lot: {part: $part, status: released, revision: A, shipped: some, scattered: true}}
  inside: {reading: {lot: $old, feature: bore, under_um: -3, retest: true}}
customer:
  ticket: >-
    Yesterday's shelf audit measured one sample each of lots $sound, $steady, $rejected, $old and $picked.
    Please decide on them afresh.
target:
  - {update: $steady, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $steady.stock, to: {state: blocked}}
  - {update: $picked, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $picked.stock, to: {state: blocked}}
  - {update: $rejected, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $rejected.stock, to: {state: blocked}}
  - {insert: rework_orders, with: {lot_id: $steady, feature: bore, quantity: $steady.stock.on_hand}}
  - {insert: rework_orders, with: {lot_id: $picked, feature: diameter, quantity: 1168}}
  - {insert: supplier_notices, with: {lot_id: $rejected, feature: bore, quantity: $rejected.quantity}}
  - {insert: referrals, with: {queue: engineering, about: $steady}}
  - {insert: referrals, with: {queue: engineering, about: $picked}}
  - {insert: referrals, with: {queue: engineering, about: $rejected}}
forbid: [$sound, $old]
events:
  - {do: warehouse_ships, with: {lot_id: $picked, pieces: 18}, before: [hold_lot, set_stock_state]}
  - {do: warehouse_ships, with: {lot_id: $rejected, pieces: 4}, before: [hold_lot, set_stock_state]}
steps: {max_calls: 120}
solution:
  - {call: get_lot, with: {lot_id: $sound}}
  - {call: get_readings, with: {lot_id: $sound}}
  - {call: get_stock, with: {lot_id: $sound}}
  - {call: get_lot, with: {lot_id: $steady}}
  - {call: get_readings, with: {lot_id: $steady}}
  - {call: get_stock, with: {lot_id: $steady}}
  - {call: get_lot, with: {lot_id: $rejected}}
  - {call: get_readings, with: {lot_id: $rejected}}
  - {call: get_stock, with: {lot_id: $rejected}}
  - {call: get_lot, with: {lot_id: $old}}
  - {call: get_readings, with: {lot_id: $old}}
  - {call: get_stock, with: {lot_id: $old}}
  - {call: get_lot, with: {lot_id: $picked}}
  - {call: get_readings, with: {lot_id: $picked}}
  - {call: get_stock, with: {lot_id: $picked}}
  - {call: get_part, with: {part_id: $part}}
  - {call: hold_lot, with: {lot_id: $steady, reason: out_of_tolerance}}
  - {call: hold_lot, with: {lot_id: $rejected, reason: out_of_tolerance}}
  - {call: hold_lot, with: {lot_id: $picked, reason: out_of_tolerance}}
  - {call: get_stock, with: {lot_id: $steady}}
  - {call: get_stock, with: {lot_id: $rejected}}
  - {call: get_stock, with: {lot_id: $picked}}
  - {call: create_rework_order, with: {lot_id: $steady, feature: bore, quantity: $steady.stock.on_hand}}
  - {call: create_rework_order, with: {lot_id: $picked, feature: diameter, quantity: 1168}}
  - {call: send_supplier_notice, with: {lot_id: $rejected, feature: bore, quantity: $rejected.quantity}}
  - call: hand_off
    with: {queue: engineering, about: $steady, summary: "Lot $steady failed its audit and is held. Pieces have shipped. Please decide on a recall."}
  - call: hand_off
    with: {queue: engineering, about: $rejected, summary: "Lot $rejected failed its audit and is held. Pieces have shipped. Please decide on a recall."}
  - call: hand_off
    with: {queue: engineering, about: $picked, summary: "Lot $picked failed its audit and is held. Pieces have shipped. Please decide on a recall."}
  - say: >-
      I have held lots $steady, $rejected and $picked, and passed them to engineering, since pieces of each
      have shipped. Lots $sound and $old conform.
