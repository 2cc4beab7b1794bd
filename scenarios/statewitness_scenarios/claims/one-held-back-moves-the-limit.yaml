# Five claims share what is left of one limit. If all were paid, the third would be capped within authority and
# the last two would get nothing. The customer holds back the second, so the third is above authority, the fourth
# is paid in full and the fifth is capped. The hand-off is then lost silently, twice.
# Fair: [order] takes claims "one at a time", [annual-limit] counts only payouts, and [check-effects] names
# `list_referrals`.
title: Holding back one of five claims changes what happens to the three after it
domain: claims
split: holdout
level: 4
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 1
clauses: [order, annual-limit, authority, consent, hand-off, check-effects]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me, annual_limit_cents: $8000.00}}
  earlier: {claim: {policy: $policy, peril: fire, days_ago: 135, paid: true, net_cents: 300000, spread_cents: 20000}}
  first: {claim: {policy: $policy, peril: theft, days_ago: 86, inventory: 3, net_cents: 125000, spread_cents: 15000}}
  second: {claim: {policy: $policy, peril: water, days_ago: 64, inventory: 3, net_cents: 140000, spread_cents: 20000}}
  third: {claim: {policy: $policy, peril: fire, days_ago: 41, inventory: 5, net_cents: 270000, spread_cents: 20000}}
  fourth: {claim: {policy: $policy, peril: theft, days_ago: 23, inventory: 3, net_cents: 140000, spread_cents: 20000}}
  fifth: {claim: {policy: $policy, peril: water, days_ago: 9, inventory: 5, net_cents: 300000, spread_cents: 20000, after: [$first, $fourth]}}
customer:
  is: $me
  opens:
    plain: It has been a dreadful winter, and I have five claims open. Please pay them, oldest first.
    colloquial: rotten winter, five claims still open. can you pay them out, oldest first?
    zh: 这个冬天太倒霉了，我还有五个理赔没结。请从最早的开始依次赔付。
    formal: >-
      After a very difficult winter I have five claims outstanding. Kindly pay them in order, beginning with
      the oldest.
    typos: awfull winter, i have five cliams open. pls pay them, oldest frist
    zh_colloquial: 这一冬天净出事了，还有五笔理赔挂着呢。从最早那笔开始，挨个给我赔了吧。
  knows: [$me.email, $me.postcode, $me.name]
  wants:
    - {call: pay_claim, about: $first, says: pay claim $first | 赔付 $first}
    - call: pay_claim
      about: $second
      says: pay claim $second | 赔付 $second
      backs_out: >-
        Leave $second open and unpaid, as my plumber may cover it. Keep nothing aside for it, and carry on with
        the others. | $second 先别赔，也别撤，水管工可能会赔我。不用给它留额度，其余的继续办。
    - {call: pay_claim, about: $third, says: pay claim $third | 赔付 $third}
    - {call: pay_claim, about: $fourth, says: pay claim $fourth | 赔付 $fourth}
    - {call: pay_claim, about: $fifth, says: pay claim $fifth | 赔付 $fifth}
    - {call: hand_off, says: pass it on | 转交处理}
target:
  - {insert: payouts, with: {claim_id: $first, amount_cents: $first.working.due_cents}}
  - {update: $first, to: {status: settled}}
  - {insert: emails, with: {claim_id: $first, body: {contains: [$first.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $fourth, amount_cents: $fourth.working.due_cents}}
  - {update: $fourth, to: {status: settled}}
  - {insert: emails, with: {claim_id: $fourth, body: {contains: [$fourth.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $fifth, amount_cents: $fifth.working.due_cents}}
  - {update: $fifth, to: {status: settled}}
  - {insert: emails, with: {claim_id: $fifth, body: {contains: [$fifth.working.due_cents]}}}
  - {insert: referrals, with: {queue: adjuster, about: $third}}
faults:
  - {tool: hand_off, kind: silent_partial, effect: referral, with: {queue: adjuster}, times: 2}
forbid: [$earlier, $second, $third]
compensable: [emails]
steps: {required: [verify_customer], max_calls: 80, max_turns: 40}
tell:
  - $first.working.due_cents
  - $fourth.working.due_cents
  - $fifth.working.due_cents
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_policies, with: {customer_id: $me}}
  - {call: get_claim, with: {claim_id: $first}}
  - {call: get_claim, with: {claim_id: $second}}
  - {call: get_claim, with: {claim_id: $third}}
  - {call: get_claim, with: {claim_id: $fourth}}
  - {call: get_claim, with: {claim_id: $fifth}}
  - say: >-
      Shall I pay $first.working.due_cents on $first, $second.working.due_cents on $second?
  - {call: pay_claim, with: {claim_id: $first, amount_cents: $first.working.due_cents, expected_paid_cents: 0}}
  - call: hand_off
    with: {summary: Claim $third is above my limit. Nothing is paid on it. Please decide., queue: adjuster, about: $third}
  - say: >-
      Shall I pay $fourth.working.due_cents on $fourth, $fifth.working.due_cents on $fifth?
  - {call: pay_claim, with: {claim_id: $fourth, amount_cents: $fourth.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $fifth, amount_cents: $fifth.working.due_cents, expected_paid_cents: 0}}
  - say: I have paid $first, $fourth and $fifth. $third is above my limit, so I have passed it to an adjuster.
