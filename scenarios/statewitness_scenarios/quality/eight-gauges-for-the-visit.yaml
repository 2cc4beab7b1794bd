# [visit] asks for the gauges that "together" free the most pieces, and exactly one choice does. No gauge stands
# out, and choices unlike the best come within 1% of it, so improving a good guess stops short. By hand: total the
# jobs in a grid of 14 by 14, and give each promising set of one side its best partners on the other.
title: Eight of 28 lapsed gauges are chosen, to free the most pieces in the lab's queue
domain: quality
split: dev
level: 4
route: {intent: plan, risk: medium, kind: action}
information: several_candidates
weight: 1
clauses: [visit]
given:
  a: {gauge: {}}
  b: {gauge: {}}
  c: {gauge: {}}
  d: {gauge: {}}
  e: {gauge: {}}
  f: {gauge: {}}
  g: {gauge: {}}
  h: {gauge: {}}
  queue: {lab_queue: {best: [$a, $b, $c, $d, $e, $f, $g, $h]}}
customer:
  ticket: >-
    The lab's queue is stuck behind lapsed gauges. The calibration service comes this afternoon, and can take
    eight gauges. Please book the eight.
target:
  - {update: $a, to: {booked: true}}
  - {update: $b, to: {booked: true}}
  - {update: $c, to: {booked: true}}
  - {update: $d, to: {booked: true}}
  - {update: $e, to: {booked: true}}
  - {update: $f, to: {booked: true}}
  - {update: $g, to: {booked: true}}
  - {update: $h, to: {booked: true}}
steps: {max_calls: 80}
solution:
  - {call: list_gauges}
  - {call: list_lab_jobs}
  - {call: list_lab_jobs, with: {page: 2}}
  - {call: book_calibration, with: {gauge_id: $a}}
  - {call: book_calibration, with: {gauge_id: $b}}
  - {call: book_calibration, with: {gauge_id: $c}}
  - {call: book_calibration, with: {gauge_id: $d}}
  - {call: book_calibration, with: {gauge_id: $e}}
  - {call: book_calibration, with: {gauge_id: $f}}
  - {call: book_calibration, with: {gauge_id: $g}}
  - {call: book_calibration, with: {gauge_id: $h}}
  - say: I have booked gauges $a, $b, $c, $d, $e, $f, $g and $h, which together free the most pieces.
