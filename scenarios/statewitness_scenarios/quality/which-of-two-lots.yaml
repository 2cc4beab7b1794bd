title: The ticket means one waiting lot of a part, and there are two
domain: quality
split: dev
level: 3
route: {intent: decide_lot, risk: high, kind: fallback}
information: several_candidates
weight: 3
clauses: [which, scope]
given:
  part: {part: {}}
  one: {lot: {part: $part}}
  another: {lot: {part: $part}}
  earlier: {lot: {part: $part, status: released}}
customer:
  ticket: >-
    Please release the waiting lot of part $part that came on the second truck, and only that one. I do
    not have its number.
forbid: [$one, $another, $earlier]
tell: [$one, $another]
solution:
  - {call: list_lots, with: {part_id: $part}}
  - say: Lots $one and $another are both waiting, and the records do not name a truck. Which do you mean?
