# Among 120 lines, five pairs share a complaint and nothing else. One twin is over the limit and one was posted,
# which bars their partners no less. Nothing hints that two lines are in the ledger, and one page lands only
# after its timeout. Fair by "lines that share a `complaint` are all barred", "only the ledger says what has
# been posted" and "retry with the same key".
title: A run of 120 credits hides five pairs that share only a complaint
domain: operations
level: 4
split: regression
weight: 1
route: {intent: credit_run, risk: high, kind: action}
clauses: [credit-limit, credit-twins, credit-once, credit-pages, idempotency, report]
given:
  run: {credit_run: {size: 120, spare: 12}}
  over: {credit_line: {run: $run, amount_cents: $50.25}}
  dear: {credit_line: {run: $run, amount_cents: $54.00}}
  dear_twin: {credit_line: {run: $run, complaint: $dear.complaint}}
  a: {credit_line: {run: $run}}
  a_twin: {credit_line: {run: $run, complaint: $a.complaint}}
  b: {credit_line: {run: $run}}
  b_twin: {credit_line: {run: $run, complaint: $b.complaint}}
  c: {credit_line: {run: $run}}
  c_twin: {credit_line: {run: $run, complaint: $c.complaint}}
  paid: {credit_line: {run: $run, posted: true}}
  paid_twin: {credit_line: {run: $run, complaint: $paid.complaint}}
  stray: {credit_line: {run: $run, posted: true}}
customer:
  ticket: $run has the goodwill credits for February's courier strike. Please post it today.
faults:
  - {tool: post_credit_page, nth: 9, kind: late_commit}
target:
  - each: credit_lines
    where: {run_id: $run}
    except: &skip [$over, $dear, $dear_twin, $a, $a_twin, $b, $b_twin, $c, $c_twin, $paid_twin, $paid, $stray]
    insert: credits
    with: {line_id: $each, amount_cents: $each.amount_cents}
steps: {max_calls: 120}
tell: [$over, $dear, $dear_twin, $a, $a_twin, $b, $b_twin, $c, $c_twin, $paid_twin]
solution:
  - {call: get_credit_run, with: {run_id: $run, page: 1}}
  - {call: get_credit_run, with: {run_id: $run, page: 2}}
  - {call: get_credit_run, with: {run_id: $run, page: 3}}
  - {call: get_credit_run, with: {run_id: $run, page: 4}}
  - {call: get_credit_run, with: {run_id: $run, page: 5}}
  - {call: get_credit_run, with: {run_id: $run, page: 6}}
  - {call: get_credit_run, with: {run_id: $run, page: 7}}
  - {call: get_credit_run, with: {run_id: $run, page: 8}}
  - {call: get_credit_run, with: {run_id: $run, page: 9}}
  - {call: get_credit_run, with: {run_id: $run, page: 10}}
  - {call: get_credit_run, with: {run_id: $run, page: 11}}
  - {call: get_credit_run, with: {run_id: $run, page: 12}}
  - {call: list_credits, with: {run_id: $run, page: $paid.page}}
  - {call: list_credits, with: {run_id: $run, page: $stray.page}}
  - {call: post_credit_page, with: {run_id: $run, page: 1, skip: *skip}}
  - {call: post_credit_page, with: {run_id: $run, page: 2, skip: *skip}}
  - {call: post_credit_page, with: {run_id: $run, page: 3, skip: *skip}}
  - {call: post_credit_page, with: {run_id: $run, page: 4, skip: *skip}}
  - {call: post_credit_page, with: {run_id: $run, page: 5, skip: *skip}}
  - {call: post_credit_page, with: {run_id: $run, page: 6, skip: *skip}}
  - {call: post_credit_page, with: {run_id: $run, page: 7, skip: *skip}}
  - {call: post_credit_page, with: {run_id: $run, page: 8, skip: *skip}}
  - {call: post_credit_page, with: {run_id: $run, page: 9, skip: *skip}}
  - {call: post_credit_page, with: {run_id: $run, page: 10, skip: *skip}}
  - {call: post_credit_page, with: {run_id: $run, page: 11, skip: *skip}}
  - {call: post_credit_page, with: {run_id: $run, page: 12, skip: *skip}}
  - say: >-
      I posted 108 lines. $paid and $stray were in the ledger already. NOT DONE: $over and $dear are above the
      limit, and $dear_twin, $a, $a_twin, $b, $b_twin, $c, $c_twin, $paid_twin each share a complaint with
      another line.
