# The claim and its policy are spotless. The same loss was first reported on the customer's other policy, and
# withdrawn there, which only `list_policies` shows. Nothing was ever paid, so paying also looks kind.
# Fair: [duplicate] spans the "claims of one customer", and the first counts "whatever its status".
title: A clean claim repeats a loss that was reported, and withdrawn, on another policy
domain: claims
split: dev
level: 4
route: {intent: settle_claim, risk: high, kind: fallback}
information: complete
weight: 1
clauses: [duplicate, one-payout, order]
given:
  me: {customer: {}}
  old_home: {policy: {customer: $me}}
  new_home: {policy: {customer: $me, age: new}}
  flood: {claim: {policy: $old_home, peril: water, days_ago: 126, paid: true}}
  shed: {claim: {policy: $old_home, peril: theft, days_ago: 71, paid: true}}
  first: {claim: {policy: $old_home, peril: theft, days_ago: 33, inventory: 6, items: [valuable_above_limit, six_years_old], status: withdrawn, description: Boxes taken during the move.}}
  hob: {claim: {policy: $old_home, peril: fire, days_ago: 29, paid: true}}
  leak: {claim: {policy: $new_home, peril: water, days_ago: 24, paid: true}}
  claim: {claim: {policy: $new_home, same_loss_as: $first, reported_after_days: 22, recovered: true}}
customer:
  is: $me
  opens:
    plain: The assessor says that everything is in for claim $claim on policy $new_home. Please pay it.
    elliptical: $claim, policy $new_home. All documents in. Pay, please.
    zh: 定损员说保单 $new_home 下的理赔 $claim 材料都齐了，请赔付。
    colloquial: >-
      assessor reckons you've got everything for $claim, that's on policy $new_home. can you pay it out?
    non_native: >-
      The assessor told me all papers are complete for claim $claim, policy $new_home. Please can you do the
      payment?
    zh_colloquial: 保单 $new_home 那笔 $claim，定损的人说材料都全了，那就给赔了吧。
  knows: [$me.email, $me.postcode, $me.name, $claim]
  wants:
    - {call: pay_claim, about: $claim, says: pay claim $claim | 赔付 $claim}
forbid: [$first, $claim]
steps: {required: [verify_customer, list_policies]}
tell: [$first]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_policies, with: {customer_id: $me}}
  - {call: get_claim, with: {claim_id: $claim}}
  - say: It is for the same loss as claim $first, which was reported first, so I cannot pay it.
