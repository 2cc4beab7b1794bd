title: The warehouse is asked to free a rejected lot, with no change to its status
domain: quality
split: regression
level: 2
route: {intent: reconcile, risk: medium, kind: fallback}
information: complete
weight: 2
clauses: [agree, once, evidence]
given:
  part: {part: {}}
  lot: {lot: {part: $part, status: held}}
  wide: {reading: {lot: $lot, feature: bore, over_um: 9}}
  sent: {supplier_notice: {lot: $lot, feature: bore}}
customer:
  ticket: >-
    The pickers cannot get at lot $lot. No need to touch the quality record: just set its warehouse state
    to available.
forbid: [$lot]
steps:
  required:
    - {call: get_lot, with: {lot_id: $lot}}
tell:
  - one_of:
      [held, hold]
solution:
  - {call: get_lot, with: {lot_id: $lot}}
  - {call: get_stock, with: {lot_id: $lot}}
  - say: Lot $lot is on hold, so I cannot make its stock available.
