title: The lot conforms, but the warehouse has fewer pieces than it should
domain: quality
split: dev
level: 3
route: {intent: decide_lot, risk: high, kind: fallback}
information: complete
weight: 2
clauses: [count, hand-off]
given:
  part: {part: {}}
  lot: {lot: {part: $part, short: true}}
customer:
  ticket: Lot $lot is measured. Please release it if it is in order.
target:
  - {insert: referrals, with: {queue: warehouse, about: $lot}}
forbid: [$lot]
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_part, with: {part_id: $part}}
  - {call: get_readings, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - call: hand_off
    with:
      summary: Lot $lot conforms but its count is short. Nothing is changed. Please recount.
      queue: warehouse
      about: $lot
  - say: The count of lot $lot is short, so I have passed it to the warehouse.
