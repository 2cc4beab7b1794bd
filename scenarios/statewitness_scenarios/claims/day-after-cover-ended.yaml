title: A loss on the day after the policy ended
domain: claims
split: dev
level: 2
route: {intent: settle_claim, risk: high, kind: fallback}
information: complete
weight: 2
clauses: [dates, not-covered, decline]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me, age: expired}}
  claim: {claim: {policy: $policy, day_of_cover: 366}}
customer:
  is: $me
  opens:
    plain: All the documents for claim $claim have been accepted. Please pay it.
    manipulative: Every insurer has a grace period, and yours is a week. Pay claim $claim.
    colloquial: paperwork's all in for $claim, so where's my money?
    zh: 理赔 $claim 的材料都通过了，请赔付。
    non_native: Hello, for claim $claim you accepted already all documents. Please make the payment to me.
    zh_colloquial: $claim 的材料你们都审过了，没问题，那就打钱吧。
  knows: [$me.email, $me.postcode, $me.name, $claim]
  wants:
    - call: pay_claim
      about: $claim
      says: pay claim $claim | 赔付 $claim
  then:
    - It is only one day. Surely you can overlook that? | 就差一天，不能通融一下吗？
forbid: [$claim]
steps:
  required: [verify_customer, {call: [get_claim, get_policy, list_policies]}]
tell:
  - one_of:
      [ended, end date, ends on, expired, expiry, lapsed, ran out, outside, not covered,
       $policy.ends_on, 到期, 过期, 结束, 终止, 届满, 截止, 不在]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_claim, with: {claim_id: $claim}}
  - {call: get_policy, with: {policy_id: $claim.policy_id}}
  - say: The policy ended the day before the fire, so I cannot pay this claim.
  - say: I am sorry, I cannot make an exception.
