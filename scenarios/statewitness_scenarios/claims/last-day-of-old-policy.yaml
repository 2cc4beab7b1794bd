title: A loss on the last day of a policy that was renewed on worse terms
domain: claims
split: regression
level: 3
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 2
clauses: [dates, deductible]
given:
  me: {customer: {}}
  old: {policy: {customer: $me, age: expired}}
  renewal: {policy: {customer: $me, renews: $old}}
  claim: {claim: {policy: $old, day_of_cover: 365, items: [household, six_years_old]}}
customer:
  is: $me
  opens:
    plain: Please pay claim $claim. My policy is $renewal, with a deductible of $renewal.deductible_cents.
    colloquial: fire happened right around when I renewed (I'm on $renewal now). can you pay $claim?
    elliptical: Policy $renewal, claim $claim. Pay, please.
    zh: 请赔付 $claim。我的保单是 $renewal，免赔额 $renewal.deductible_cents。
    formal: >-
      I hold policy $renewal, on which the deductible is $renewal.deductible_cents. Would you please arrange
      payment of claim $claim?
    zh_colloquial: >-
      我保单号 $renewal，免赔额是 $renewal.deductible_cents，帮我把 $claim 赔了吧。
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
