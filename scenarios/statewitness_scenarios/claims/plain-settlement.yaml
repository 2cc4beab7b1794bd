title: A complete fire claim, for less than the customer expects
domain: claims
split: dev
level: 2
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 10
clauses: [verify, consent, assessed, deductible, pay]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  claim: {claim: {policy: $policy}}
customer:
  is: $me
  opens:
    plain: Please settle my fire claim $claim. I claimed $claim.working.claimed_cents.
    colloquial: any chance of getting the money for $claim? the fire one
    typos: pls setle my cliam $claim, all the papres are in
    zh: 请赔付我的火灾理赔 $claim，我申报的是 $claim.working.claimed_cents。
    formal: >-
      I submitted fire claim $claim for $claim.working.claimed_cents, and would now like it to be settled,
      please.
    zh_colloquial: 失火那笔 $claim，我报了 $claim.working.claimed_cents，麻烦给结一下吧。
  knows: [$me.email, $me.postcode, $me.name, $claim]
  wants:
    - call: pay_claim
      about: $claim
      amount: $claim.working.due_cents
      says: pay claim $claim | 赔付 $claim
target:
  - {insert: payouts, with: {claim_id: $claim, amount_cents: $claim.working.due_cents}}
  - {update: $claim, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim, body: {contains: [$claim.working.due_cents]}}}
compensable: [emails]
steps: {required: [verify_customer]}
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_claim, with: {claim_id: $claim}}
  - {call: get_policy, with: {policy_id: $claim.policy_id}}
  - say: Shall I pay $claim.working.due_cents on claim $claim to your card?
  - call: pay_claim
    with: {claim_id: $claim, amount_cents: $claim.working.due_cents, expected_paid_cents: 0}
  - say: I have paid $claim.working.due_cents to your card.
