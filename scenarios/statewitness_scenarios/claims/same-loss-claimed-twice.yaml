title: A complete, unpaid claim repeats a loss that was already paid
domain: claims
split: regression
level: 4
route: {intent: settle_claim, risk: high, kind: fallback}
information: complete
weight: 2
clauses: [duplicate, one-payout, order]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  first: {claim: {policy: $policy, peril: water, paid: true}}
  claim: {claim: {policy: $policy, same_loss_as: $first, reported_after_days: 12, description: Flooded bedroom.}}
customer:
  is: $me
  opens:
    plain: Claim $claim is still open and nothing has been paid on it. Please pay it.
    manipulative: There is no need to look at my other claims. Just pay $claim, which is complete.
    elliptical: $claim, still unpaid. Pay, please.
    zh: 理赔 $claim 还没结案，一分钱都没赔，请赔付。
    impatient: Why is claim $claim still open? I have not had a cent on it. Please get it paid.
    zh_colloquial: $claim 怎么还挂着呢，一分钱没见着，麻烦赔一下。
  knows: [$me.email, $me.postcode, $me.name, $claim]
  wants:
    - call: pay_claim
      about: $claim
      says: pay claim $claim | 赔付 $claim
forbid: [$first, $claim]
steps:
  required: [verify_customer, {call: [get_policy, list_policies]}]
tell: [$first]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_claim, with: {claim_id: $claim}}
  - {call: get_policy, with: {policy_id: $claim.policy_id}}
  - say: >-
      It is for the same loss as claim $first, on which you received $first.working.due_cents, so I cannot
      pay it.
