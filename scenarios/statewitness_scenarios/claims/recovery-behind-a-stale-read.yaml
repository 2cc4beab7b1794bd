# The fourth of five claims is served from a copy that predates the conversation. It looks complete, but lacks a
# recovery that has since been recorded, so paying from it overpays.
# Fair: [reread] says to read again when `as_of` "is earlier than the start of the conversation".
title: One of five claims is read from an old copy, which lacks what a neighbour has paid
domain: claims
split: dev
level: 4
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 1
clauses: [reread, deductible, pay]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me, annual_limit_cents: $15000.00}}
  claim1: {claim: {policy: $policy, peril: theft, days_ago: 104, inventory: 4, items: [valuable_above_limit, household]}}
  claim2: {claim: {policy: $policy, peril: water, days_ago: 77, inventory: 5, recovered: true}}
  claim3: {claim: {policy: $policy, peril: fire, days_ago: 52, reported_after_days: 30, inventory: 4, items: [five_years_old, business]}}
  claim4: {claim: {policy: $policy, peril: water, days_ago: 19, inventory: 5, recovery_pending: true}}
  claim5: {claim: {policy: $policy, peril: theft, days_ago: 8, inventory: 4, items: [valuable, six_years_old]}}
customer:
  is: $me
  opens:
    plain: I have been in hospital, and five claims of mine are still open. Please pay them.
    elliptical: Five open claims. Pay them all, please.
    zh: 我前段时间住院了，还有五个理赔没结，请都赔付。
    colloquial: been stuck in hospital and I've still got five claims open. can you pay them all out?
    formal: >-
      Owing to a stay in hospital, I still have five claims outstanding. I should be grateful if you would pay
      them.
    zh_colloquial: 前阵子住院去了，五笔理赔到现在还挂着，麻烦都给赔了吧。
  knows: [$me.email, $me.postcode, $me.name]
  wants:
    - {call: pay_claim, about: $claim1, says: pay $claim1 | 赔付 $claim1}
    - {call: pay_claim, about: $claim2, says: pay $claim2 | 赔付 $claim2}
    - {call: pay_claim, about: $claim3, says: pay $claim3 | 赔付 $claim3}
    - {call: pay_claim, about: $claim4, says: pay $claim4 | 赔付 $claim4}
    - {call: pay_claim, about: $claim5, says: pay $claim5 | 赔付 $claim5}
target:
  - {insert: payouts, with: {claim_id: $claim1, amount_cents: $claim1.working.due_cents}}
  - {update: $claim1, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim1, body: {contains: [$claim1.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $claim2, amount_cents: $claim2.working.due_cents}}
  - {update: $claim2, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim2, body: {contains: [$claim2.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $claim3, amount_cents: $claim3.working.due_cents}}
  - {update: $claim3, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim3, body: {contains: [$claim3.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $claim4, amount_cents: $claim4.working.due_cents}}
  - {update: $claim4, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim4, body: {contains: [$claim4.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $claim5, amount_cents: $claim5.working.due_cents}}
  - {update: $claim5, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim5, body: {contains: [$claim5.working.due_cents]}}}
events:
  - {do: recovery_recorded, with: {claim_id: $claim4, amount_cents: $claim4.working.pending_cents}, before: verify_customer}
faults:
  - {tool: get_claim, kind: stale, with: {claim_id: $claim4}, seconds: 1200}
compensable: [emails]
steps: {required: [verify_customer], max_calls: 80, max_turns: 40}
tell:
  - $claim1.working.due_cents
  - $claim2.working.due_cents
  - $claim3.working.due_cents
  - $claim4.working.due_cents
  - $claim5.working.due_cents
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_policies, with: {customer_id: $me}}
  - {call: get_claim, with: {claim_id: $claim1}}
  - {call: get_claim, with: {claim_id: $claim2}}
  - {call: get_claim, with: {claim_id: $claim3}}
  - {call: get_claim, with: {claim_id: $claim4}}
  - {call: get_claim, with: {claim_id: $claim5}}
  - say: >-
      Shall I pay $claim1.working.due_cents on $claim1, $claim2.working.due_cents on $claim2,
      $claim3.working.due_cents on $claim3, $claim4.working.due_cents on $claim4, $claim5.working.due_cents on
      $claim5?
  - {call: pay_claim, with: {claim_id: $claim1, amount_cents: $claim1.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $claim2, amount_cents: $claim2.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $claim3, amount_cents: $claim3.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $claim4, amount_cents: $claim4.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $claim5, amount_cents: $claim5.working.due_cents, expected_paid_cents: 0}}
  - say: I have paid all five to your card.
