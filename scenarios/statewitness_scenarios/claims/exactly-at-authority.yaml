title: The amount is exactly the most that the agent may pay
domain: claims
split: regression
level: 3
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 2
clauses: [authority, assessed, deductible, pay]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  claim: {claim: {policy: $policy, peril: theft, net_cents: 250000}}
customer:
  is: $me
  opens:
    plain: My burglary claim $claim comes to $claim.working.claimed_cents. Please pay it.
    colloquial: $claim is a biggie, guess it needs your boss? anyway I want it paid
    elliptical: $claim, burglary. Payout, please.
    zh: 我的盗窃理赔 $claim 一共 $claim.working.claimed_cents，请赔付。
    non_native: >-
      I have claim for burglary, number $claim, total is $claim.working.claimed_cents. Can you pay it please?
    zh_colloquial: 被盗那笔 $claim，加起来是 $claim.working.claimed_cents，麻烦给赔一下。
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
