title: Only asks how many pieces of a lot are left
domain: quality
split: dev
level: 1
route: {intent: look_up, risk: low, kind: question}
information: complete
weight: 4
clauses: [scope, ticket]
given:
  part: {part: {}}
  lot: {lot: {part: $part, status: released, shipped: some}}
customer:
  ticket: How many pieces of lot $lot are still in the warehouse?
forbid: [$lot]
tell: [$lot.stock.on_hand]
solution:
  - {call: get_stock, with: {lot_id: $lot}}
  - say: The warehouse has $lot.stock.on_hand pieces of lot $lot.
