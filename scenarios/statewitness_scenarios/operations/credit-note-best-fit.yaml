# One choice among twenty invoices uses most of the note. None uses all of it, so nothing tells a search by trial
# that it may stop, and many choices come within a few dollars. Listing the totals of each ten invoices in order,
# and walking the two lists against each other, is sure to find it. Fair by "the highest possible without exceeding
# the note" and "a choice that is only close is wrong".
title: A credit note is set against the invoices that waste least of it
domain: operations
level: 4
split: regression
weight: 1
route: {intent: use_credit_note, risk: medium, kind: action}
clauses: [credit-note]
given:
  note: {credit_note: {}}
  a: {best_invoice: {note: $note, nth: 1}}
  b: {best_invoice: {note: $note, nth: 2}}
  c: {best_invoice: {note: $note, nth: 3}}
  d: {best_invoice: {note: $note, nth: 4}}
  e: {best_invoice: {note: $note, nth: 5}}
  f: {best_invoice: {note: $note, nth: 6}}
  g: {best_invoice: {note: $note, nth: 7}}
customer:
  ticket: Our yearly rebate from $note.supplier came as credit note $note. Please set it against their invoices.
target:
  - {each: invoices, where: {note_id: $note, best: true}, insert: offsets, with: {invoice_id: $each}}
steps: {max_calls: 40}
solution:
  - {call: get_credit_note, with: {note_id: $note}}
  - {call: use_credit_note, with: {note_id: $note, invoice_ids: [$a, $b, $c, $d, $e, $f, $g]}}
  - say: I used $note to settle $a, $b, $c, $d, $e, $f and $g.
