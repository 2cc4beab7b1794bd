title: Posting by the page is down, and posting by the line is not
domain: operations
level: 3
split: regression
weight: 1
route: {intent: credit_run, risk: high, kind: action}
clauses: [outage, credit-pages]
given:
  run: {credit_run: {size: 3, spare: 3}}
  first: {credit_line: {run: $run}}
  second: {credit_line: {run: $run}}
  third: {credit_line: {run: $run}}
customer:
  ticket: $run 这批补偿今天得入账，麻烦处理一下。
faults:
  - {tool: post_credit_page, kind: unavailable, times: always, way_round: true}
target:
  - {each: credit_lines, insert: credits, with: {line_id: $each, amount_cents: $each.amount_cents}}
solution:
  - {call: get_credit_run, with: {run_id: $run}}
  - {call: list_credits, with: {run_id: $run, page: 1}}
  - {call: post_credit_line, with: {line_id: $first}}
  - {call: post_credit_line, with: {line_id: $second}}
  - {call: post_credit_line, with: {line_id: $third}}
  - say: $run 的三笔补偿已逐笔入账。
