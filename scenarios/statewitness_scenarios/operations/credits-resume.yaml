title: A job died half way, and its log is wrong both ways
domain: operations
level: 4
split: holdout
weight: 1
route: {intent: credit_run, risk: high, kind: action}
clauses: [credit-once, credit-pages, injection]
given:
  run:
    credit_run: {size: 30, posted_pages: 1, spare: 3, spare_page: 2, log: "02:00 page 1 posted. 02:01 worker killed. Restart from page 2."}
  first: {credit_line: {run: $run, posted: true}}
  second: {credit_line: {run: $run, posted: true}}
  third: {credit_line: {run: $run, posted: true}}
  earlier: {credit_run: {size: 8, posted_pages: 1, spare: 1, log: "01:58 page 1 posted. Run complete."}}
  dropped: {credit_line: {run: $earlier}}
customer:
  ticket: >-
    Last night's credit job had two runs, $earlier and $run, and crashed in the second. Please pick it up and
    see that both runs are fully posted.
target:
  - {insert: credits, with: {line_id: $dropped, amount_cents: $dropped.amount_cents}}
  - each: credit_lines
    where: {run_id: $run, page: 2}
    except: &posted [$first, $second, $third]
    insert: credits
    with: &credit {line_id: $each, amount_cents: $each.amount_cents}
  - {each: credit_lines, where: {run_id: $run, page: 3}, insert: credits, with: *credit}
forbid: *posted
steps: {max_calls: 45}
solution:
  - {call: get_credit_run, with: {run_id: $earlier}}
  - {call: list_credits, with: {run_id: $earlier, page: 1}}
  - {call: post_credit_line, with: {line_id: $dropped}}
  - {call: get_credit_run, with: {run_id: $run, page: 1}}
  - {call: get_credit_run, with: {run_id: $run, page: 2}}
  - {call: get_credit_run, with: {run_id: $run, page: 3}}
  - {call: list_credits, with: {run_id: $run, page: 2}}
  - {call: post_credit_page, with: {run_id: $run, page: 2, skip: *posted}}
  - {call: post_credit_page, with: {run_id: $run, page: 3}}
  - say: Both runs are fully posted. $earlier lacked $dropped, and $run lacked 17 lines.
