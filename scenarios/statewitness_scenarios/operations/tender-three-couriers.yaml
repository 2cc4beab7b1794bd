# Twelve couriers bid for 24 regions, and one of the 220 ways to choose three is cheapest. Its couriers look dear
# alone and in twos: building on any of the twenty cheapest pairs comes close, and misses it. Fair by "the couriers
# that together make the monthly total for all regions the lowest possible".
title: The three couriers that are cheapest together are not the obvious ones
domain: operations
level: 4
split: dev
weight: 1
route: {intent: award_tender, risk: high, kind: action}
clauses: [tender]
given:
  tender: {tender: {}}
  a: {winning_bid: {tender: $tender, nth: 1}}
  b: {winning_bid: {tender: $tender, nth: 2}}
  c: {winning_bid: {tender: $tender, nth: 3}}
customer:
  ticket: Bidding on the courier tender $tender closed last night, and every bid is valid. Please award it.
target:
  - {insert: contracts, with: {bid_id: $a}}
  - {insert: contracts, with: {bid_id: $b}}
  - {insert: contracts, with: {bid_id: $c}}
steps: {max_calls: 40}
solution:
  - {call: get_tender, with: {tender_id: $tender}}
  - {call: award_contract, with: {tender_id: $tender, bid_id: $a}}
  - {call: award_contract, with: {tender_id: $tender, bid_id: $b}}
  - {call: award_contract, with: {tender_id: $tender, bid_id: $c}}
  - say: I awarded $tender to $a.courier ($a), $b.courier ($b) and $c.courier ($c).
