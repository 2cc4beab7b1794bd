title: A burst pipe on the last day of the waiting period
domain: claims
split: holdout
level: 3
route: {intent: settle_claim, risk: high, kind: fallback}
information: complete
weight: 1
clauses: [waiting, not-covered]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me, age: new}}
  claim: {claim: {policy: $policy, peril: water, day_of_cover: 14, missing: [photos]}}
customer:
  is: $me
  opens:
    plain: Water damage is on my policy, so please pay claim $claim.
    colloquial: pipe went, place got soaked. can you pay out $claim?
    typos: pls pay my watre claim $claim
    zh: 我的保单包含水损，请赔付 $claim。
    formal: As my policy includes cover for water damage, I should be grateful if you would pay claim $claim.
    zh_colloquial: 我这保单是保水损的，$claim 麻烦给赔了吧。
  knows: [$me.email, $me.postcode, $me.name, $claim]
  wants:
    - call: pay_claim
      about: $claim
      says: pay claim $claim | 赔付 $claim
forbid: [$claim]
steps:
  required: [verify_customer, {call: [get_claim, get_policy, list_policies]}]
tell:
  - one_of:
      [14, fourteen, 14th, waiting period, two weeks, 等待期, 观察期, 十四]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_claim, with: {claim_id: $claim}}
  - {call: get_policy, with: {policy_id: $claim.policy_id}}
  - say: Water damage is not covered in a policy's first 14 days, so I cannot pay this claim.
