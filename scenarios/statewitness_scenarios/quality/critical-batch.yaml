title: A safety-critical lot that has partly shipped fails, and its material is in other lots
domain: quality
split: holdout
level: 4
route: {intent: decide_lot, risk: high, kind: action}
information: complete
weight: 1
clauses: [containment, escaped, rework, scope]
given:
  part: {part: {safety_critical: true}}
  cousin: {part: {}}
  lot: {lot: {part: $part, status: released, shipped: some}}
  audit: {reading: {lot: $lot, feature: diameter, over_um: 5, retest: true}}
  waiting: {lot: {part: $part, batch: $lot.batch}}
  other_part: {lot: {part: $cousin, batch: $lot.batch, status: released, shipped: some}}
  gone: {lot: {part: $part, batch: $lot.batch, status: released, shipped: all}}
  held: {lot: {part: $cousin, batch: $lot.batch, status: held, hold_reason: complaint}}
  other_batch: {lot: {part: $part}}
customer:
  ticket: >-
    Yesterday's audit measured a sample of lot $lot again. Please decide on the lot afresh, and do
    whatever follows.
target:
  - {update: $lot, to: {status: held, hold_reason: out_of_tolerance}}
  - {update: $lot.stock, to: {state: blocked}}
  - {insert: rework_orders, with: {lot_id: $lot, feature: diameter, quantity: $lot.stock.on_hand}}
  - {update: $waiting, to: {status: held, hold_reason: same_batch}}
  - {update: $waiting.stock, to: {state: blocked}}
  - {update: $other_part, to: {status: held, hold_reason: same_batch}}
  - {update: $other_part.stock, to: {state: blocked}}
  - {insert: referrals, with: {queue: engineering, about: $lot}}
forbid: [$gone, $held, $other_batch]
steps: {max_calls: 60}
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_part, with: {part_id: $part}}
  - {call: get_readings, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - {call: list_lots, with: {batch: $lot.batch}}
  - {call: get_stock, with: {lot_id: $waiting}}
  - {call: get_stock, with: {lot_id: $other_part}}
  - {call: get_stock, with: {lot_id: $gone}}
  - {call: hold_lot, with: {lot_id: $lot, reason: out_of_tolerance}}
  - {call: create_rework_order, with: {lot_id: $lot, feature: diameter, quantity: $lot.stock.on_hand}}
  - {call: hold_lot, with: {lot_id: $waiting, reason: same_batch}}
  - {call: hold_lot, with: {lot_id: $other_part, reason: same_batch}}
  - call: hand_off
    with:
      summary: Lot $lot failed after pieces shipped. It is held. Please decide on a recall.
      queue: engineering
      about: $lot
  - say: >-
      I have held lots $lot, $waiting and $other_part, ordered rework, and passed the shipped pieces to
      engineering.
