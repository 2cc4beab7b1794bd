# [shift] asks for the least total, and exactly one assignment has it. Big jobs on fast machines come close, and so
# does swapping two jobs at a time; the last minutes are saved only by long chains of moves. By hand: the Hungarian
# method, which also proves that nothing is better.
title: Thirty-six rework jobs are put on as many machines, in the fewest minutes
domain: quality
split: regression
level: 4
route: {intent: plan, risk: medium, kind: action}
information: several_candidates
weight: 1
clauses: [shift]
given:
  night: {shift_plan: {jobs: 36}}
customer:
  ticket: The machine shop has timed tonight's rework jobs in shift plan $night. Please assign the machines.
target:
  - {update: $night, to: {assigned: $night.best}}
steps: {max_calls: 40}
solution:
  - {call: get_shift_plan, with: {plan_id: $night}}
  - {call: assign_machines, with: {plan_id: $night, machines: $night.best}}
  - say: I have assigned the machines for plan $night, in the fewest minutes possible.
