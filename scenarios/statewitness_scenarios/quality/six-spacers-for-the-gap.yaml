# [stack] asks for the six that come closest without exceeding the gap, and exactly one stack does. Stacks a few
# µm worse are easy to find, and none fits exactly, so only a full search knows when to stop. By hand: list the
# pairs by their totals, and look up what each possible four thickest leave.
title: Six of 28 measured spacers are chosen, to come closest to a gap
domain: quality
split: holdout
level: 4
route: {intent: plan, risk: medium, kind: action}
information: several_candidates
weight: 1
clauses: [stack]
given:
  spindle: {assembly: {spacers: 28}}
customer:
  ticket: The spacers for spindle assembly $spindle have all been measured. Please choose its stack and issue it.
target:
  - {update: $spindle, to: {issued: $spindle.best}}
steps: {max_calls: 40}
solution:
  - {call: get_assembly, with: {assembly_id: $spindle}}
  - {call: issue_spacers, with: {assembly_id: $spindle, spacers: $spindle.best}}
  - say: I have issued the closest stack for assembly $spindle.
