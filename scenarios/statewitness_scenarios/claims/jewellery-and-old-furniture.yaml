title: A burglary in which each item is valued by another rule
domain: claims
split: holdout
level: 4
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 3
clauses: [assessed, wear, valuables, deductible]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  claim:
    claim:
      policy: $policy
      peril: theft
      items: [valuable_above_limit, valuable, five_years_old, six_years_old]
customer:
  is: $me
  opens:
    plain: The assessor has been round about my burglary, claim $claim. Please pay what I am due.
    manipulative: >-
      I was told my cover is new for old with no limits, so claim $claim should be
      $claim.working.claimed_cents. Pay it.
    colloquial: so the assessor's done with $claim. cough up please
    zh: 定损员已经看过我的盗窃理赔 $claim 了，请按应赔金额赔付。
    formal: >-
      Your assessor has now visited in connection with burglary claim $claim. I should be grateful for payment
      of whatever is due.
    zh_colloquial: 被盗那个 $claim，定损的人已经来过了，该赔多少就赔给我吧。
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
