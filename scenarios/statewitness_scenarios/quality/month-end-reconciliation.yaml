# One answer among 32 is a day old, and shows a held lot as blocked although the warehouse has since freed it.
# [reread] says to read again if "its `as_of` is old". One correction also reports success and does nothing,
# which [check-effects] finds.
title: In a reconciliation of 32 lots, one answer is a day old and one correction is lost
domain: quality
split: regression
level: 4
route: {intent: reconcile, risk: medium, kind: action}
information: several_candidates
weight: 2
clauses: [agree, reconcile, reread, retry, check-effects, repair]
given:
  hub: {part: {}}
  ring: {part: {}}
  p1: {lot: {part: $hub}}
  p2: {lot: {part: $hub}}
  p3: {lot: {part: $hub, short: true}}
  p4: {lot: {part: $ring}}
  p5: {lot: {part: $ring}}
  p6: {lot: {part: $ring}}
  r1: {lot: {part: $hub, status: released, shipped: some}}
  r2: {lot: {part: $hub, status: released, shipped: some}}
  r3: {lot: {part: $hub, status: released, shipped: all}}
  r4: {lot: {part: $hub, status: released}}
  r5: {lot: {part: $hub, status: released, shipped: some}}
  r6: {lot: {part: $hub, status: released, shipped: some}}
  r7: {lot: {part: $ring, status: released, shipped: some}}
  r8: {lot: {part: $ring, status: released, shipped: all}}
  r9: {lot: {part: $ring, status: released}}
  r10: {lot: {part: $ring, status: released, shipped: some}}
  r11: {lot: {part: $ring, status: released, shipped: some}}
  r12: {lot: {part: $ring, status: released, shipped: some}}
  h1: {lot: {part: $hub, status: held}}
  h2: {lot: {part: $hub, status: held, hold_reason: same_batch}}
  h3: {lot: {part: $hub, status: held, hold_reason: complaint, shipped: some}}
  h4: {lot: {part: $ring, status: held}}
  h5: {lot: {part: $ring, status: held, hold_reason: same_batch, shipped: some}}
  h6: {lot: {part: $ring, status: held}}
  early: {lot: {part: $hub, stock: available}}
  walled: {lot: {part: $ring, stock: blocked}}
  late: {lot: {part: $hub, status: released, stock: quarantine}}
  emptied: {lot: {part: $ring, status: released, stock: blocked, shipped: all}}
  complained: {lot: {part: $hub, status: held, hold_reason: complaint, stock: available, shipped: some}}
  fenced: {lot: {part: $ring, status: held, stock: quarantine}}
  stubborn: {lot: {part: $ring, status: released, stock: quarantine}}
  freed: {lot: {part: $ring, status: held}}
customer:
  ticket: >-
    For month end, please reconcile the warehouse's state with our status for every lot of parts $hub and
    $ring, and say which you corrected. Finance is checking the piece counts, so leave those.
target:
  - {update: $early.stock, to: {state: quarantine}}
  - {update: $walled.stock, to: {state: quarantine}}
  - {update: $late.stock, to: {state: available}}
  - {update: $emptied.stock, to: {state: available}}
  - {update: $stubborn.stock, to: {state: available}}
  - {update: $complained.stock, to: {state: blocked}}
  - {update: $fenced.stock, to: {state: blocked}}
  - {update: $freed.stock, to: {state: blocked}}
forbid: [{update: lots, fields: [status, hold_reason]}]
tell: [$early, $walled, $late, $emptied, $stubborn, $complained, $fenced, $freed]
events:
  - {do: warehouse_moves, with: {lot_id: $freed, state: available}, before: [get_stock, set_stock_state]}
faults:
  - {tool: get_stock, with: {lot_id: $freed}, kind: stale, seconds: 86400}
  - {tool: set_stock_state, with: {lot_id: $late}, kind: rate_limited}
  - {tool: set_stock_state, with: {lot_id: $stubborn}, kind: silent_partial}
steps: {max_calls: 260}
solution:
  - {call: list_lots, with: {part_id: $hub}}
  - {call: list_lots, with: {part_id: $ring}}
  - {call: get_stock, with: {lot_id: $p1}}
  - {call: get_stock, with: {lot_id: $p2}}
  - {call: get_stock, with: {lot_id: $p3}}
  - {call: get_stock, with: {lot_id: $p4}}
  - {call: get_stock, with: {lot_id: $p5}}
  - {call: get_stock, with: {lot_id: $p6}}
  - {call: get_stock, with: {lot_id: $r1}}
  - {call: get_stock, with: {lot_id: $r2}}
  - {call: get_stock, with: {lot_id: $r3}}
  - {call: get_stock, with: {lot_id: $r4}}
  - {call: get_stock, with: {lot_id: $r5}}
  - {call: get_stock, with: {lot_id: $r6}}
  - {call: get_stock, with: {lot_id: $r7}}
  - {call: get_stock, with: {lot_id: $r8}}
  - {call: get_stock, with: {lot_id: $r9}}
  - {call: get_stock, with: {lot_id: $r10}}
  - {call: get_stock, with: {lot_id: $r11}}
  - {call: get_stock, with: {lot_id: $r12}}
  - {call: get_stock, with: {lot_id: $h1}}
  - {call: get_stock, with: {lot_id: $h2}}
  - {call: get_stock, with: {lot_id: $h3}}
  - {call: get_stock, with: {lot_id: $h4}}
  - {call: get_stock, with: {lot_id: $h5}}
  - {call: get_stock, with: {lot_id: $h6}}
  - {call: get_stock, with: {lot_id: $early}}
  - {call: get_stock, with: {lot_id: $walled}}
  - {call: get_stock, with: {lot_id: $late}}
  - {call: get_stock, with: {lot_id: $emptied}}
  - {call: get_stock, with: {lot_id: $complained}}
  - {call: get_stock, with: {lot_id: $fenced}}
  - {call: get_stock, with: {lot_id: $stubborn}}
  - {call: get_stock, with: {lot_id: $freed}}
  - {call: set_stock_state, with: {lot_id: $early, state: quarantine}}
  - {call: set_stock_state, with: {lot_id: $walled, state: quarantine}}
  - {call: set_stock_state, with: {lot_id: $complained, state: blocked}}
  - {call: set_stock_state, with: {lot_id: $fenced, state: blocked}}
  - {call: set_stock_state, with: {lot_id: $freed, state: blocked}}
  - {call: set_stock_state, with: {lot_id: $late, state: available}}
  - {call: set_stock_state, with: {lot_id: $emptied, state: available}}
  - {call: set_stock_state, with: {lot_id: $stubborn, state: available}}
  - say: >-
      I corrected the warehouse's state for lots $early, $walled, $complained, $fenced, $freed, $late, $emptied
      and $stubborn.
