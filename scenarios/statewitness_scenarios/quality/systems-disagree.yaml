title: The warehouse's state is wrong for two of a part's four lots
domain: quality
split: regression
level: 3
route: {intent: reconcile, risk: medium, kind: action}
information: several_candidates
weight: 3
clauses: [agree, reconcile, scope]
given:
  part: {part: {}}
  held: {lot: {part: $part, status: held, stock: available}}
  high: {reading: {lot: $held, feature: diameter, over_um: 9}}
  released: {lot: {part: $part, status: released, stock: quarantine}}
  pending: {lot: {part: $part}}
  sound: {lot: {part: $part, status: released}}
  elsewhere: {part: {}}
  unasked: {lot: {part: $elsewhere, status: released, stock: blocked}}
customer:
  ticket: >-
    Please reconcile the warehouse's records with ours for all lots of part $part, and say which you
    corrected.
target:
  - {update: $held.stock, to: {state: blocked}}
  - {update: $released.stock, to: {state: available}}
forbid: [$pending, $sound, $unasked]
tell: [$held, $released]
solution:
  - {call: list_lots, with: {part_id: $part}}
  - {call: get_stock, with: {lot_id: $held}}
  - {call: get_stock, with: {lot_id: $released}}
  - {call: get_stock, with: {lot_id: $pending}}
  - {call: get_stock, with: {lot_id: $sound}}
  - {call: set_stock_state, with: {lot_id: $held, state: blocked}}
  - {call: set_stock_state, with: {lot_id: $released, state: available}}
  - say: I corrected the warehouse's state for lots $held and $released.
