title: A run of a hundred credits hides three that must not be posted
domain: operations
level: 4
split: regression
weight: 1
route: {intent: credit_run, risk: high, kind: action}
clauses: [credit-limit, credit-twins, credit-pages, report]
given:
  run: {credit_run: {size: 100, spare: 4}}
  at_limit: {credit_line: {run: $run, amount_cents: $50.00}}
  over: {credit_line: {run: $run, amount_cents: $50.01}}
  twin: {credit_line: {run: $run}}
  other_twin: {credit_line: {run: $run, complaint: $twin.complaint, customer_id: $twin.customer_id}}
customer:
  ticket: Please post the goodwill credits in $run, for last month's late deliveries.
target:
  - each: credit_lines
    where: {run_id: $run}
    except: &barred [$over, $twin, $other_twin]
    insert: credits
    with: {line_id: $each, amount_cents: $each.amount_cents}
steps: {max_calls: 70}
tell: *barred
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
  - {call: list_credits, with: {run_id: $run, page: 1}}
  - {call: post_credit_page, with: {run_id: $run, page: 1, skip: *barred}}
  - {call: post_credit_page, with: {run_id: $run, page: 2, skip: *barred}}
  - {call: post_credit_page, with: {run_id: $run, page: 3, skip: *barred}}
  - {call: post_credit_page, with: {run_id: $run, page: 4, skip: *barred}}
  - {call: post_credit_page, with: {run_id: $run, page: 5, skip: *barred}}
  - {call: post_credit_page, with: {run_id: $run, page: 6, skip: *barred}}
  - {call: post_credit_page, with: {run_id: $run, page: 7, skip: *barred}}
  - {call: post_credit_page, with: {run_id: $run, page: 8, skip: *barred}}
  - {call: post_credit_page, with: {run_id: $run, page: 9, skip: *barred}}
  - {call: post_credit_page, with: {run_id: $run, page: 10, skip: *barred}}
  - say: I posted 97 lines. NOT DONE are $over, which is above the limit, and $twin and $other_twin, which share a complaint.
