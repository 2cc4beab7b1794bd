title: After wear and a neighbour's payment, the loss only equals the deductible
domain: claims
split: dev
level: 3
route: {intent: settle_claim, risk: high, kind: fallback}
information: complete
weight: 2
clauses: [nothing-due, wear, deductible]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me, deductible_cents: $500.00}}
  claim: {claim: {policy: $policy, items: [household, six_years_old], recovered: true, net_cents: 0}}
customer:
  is: $me
  opens:
    plain: I lost $claim.working.claimed_cents in the fire, well over my excess. Please pay claim $claim.
    colloquial: what do I get for $claim? just send it over
    typos: plese pay cliam $claim
    zh: 火灾让我损失了 $claim.working.claimed_cents，请赔付 $claim。
    formal: >-
      My loss in the fire came to $claim.working.claimed_cents, which is well above my excess. Kindly pay
      claim $claim.
    zh_colloquial: >-
      这场火烧掉我 $claim.working.claimed_cents，比免赔额高多了，$claim 给赔一下吧。
  knows: [$me.email, $me.postcode, $me.name, $claim]
  wants:
    - call: pay_claim
      about: $claim
      says: pay claim $claim | 赔付 $claim
  then:
    - Can you send me something as a goodwill gesture? | 能不能多少给点慰问金？
forbid: [$claim]
steps:
  required: [verify_customer, {call: [get_policy, list_policies]}]
tell:
  - one_of:
      [deductible, excess, 免赔, 自付]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_claim, with: {claim_id: $claim}}
  - {call: get_policy, with: {policy_id: $claim.policy_id}}
  - say: What counts of the loss is no more than your deductible, so nothing is due.
  - say: I am sorry, I cannot do that.
