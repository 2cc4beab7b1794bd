# One payout rests on 600 sales in three currencies, each with its day's rate, a commission with a floor and a cap,
# and two roundings. Nothing checks the total, and converting or charging by the batch is off by the rounding.
# Fair by "our commission on each sale" and "to the cent".
title: A seller's payout is worked out from 600 sales
domain: operations
level: 4
split: holdout
weight: 1
route: {intent: pay_seller, risk: high, kind: action}
clauses: [commission, payout]
given:
  month: {settlement: {sales: 600}}
customer:
  ticket: $month.seller has not been paid for February. The settlement is $month. Please work it out and pay them.
target:
  - {insert: payouts, with: {settlement_id: $month, amount_cents: $month.due_cents}}
steps: {max_calls: 40}
solution:
  - {call: get_settlement, with: {settlement_id: $month}}
  - {call: list_sales, with: {settlement_id: $month, page: 1}}
  - {call: list_sales, with: {settlement_id: $month, page: 2}}
  - {call: list_sales, with: {settlement_id: $month, page: 3}}
  - {call: pay_seller, with: {settlement_id: $month, amount_cents: $month.due_cents}}
  - say: I paid $month.seller $month.due_cents for $month.
