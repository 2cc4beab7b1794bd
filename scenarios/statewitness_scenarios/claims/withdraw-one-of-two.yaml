title: Wants to withdraw a claim, and has two open
domain: claims
split: dev
level: 3
route: {intent: withdraw_claim, risk: medium, kind: action}
information: several_candidates
weight: 2
clauses: [withdraw, choose, consent]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  kept: {claim: {policy: $policy, peril: fire}}
  claim: {claim: {policy: $policy, peril: water}}
customer:
  is: $me
  opens:
    plain: I would like to withdraw one of my claims.
    colloquial: can you drop one of my claims? not worth the hassle
    change_of_mind: I want one of my claims paid. No, on second thoughts, I want to withdraw it.
    zh: 我想撤回我的一个理赔。
    non_native: Hello, one of my claims I do not want to continue. Can you withdraw it please?
    zh_colloquial: 我有笔理赔不想办了，帮我撤了吧。
  knows: [$me.email, $me.postcode, $me.name]
  answers:
    - {asked: [reason], says: It is not worth the trouble. | 不值得折腾。}
  chooses_among: [$kept, $claim]
  wants:
    - {call: withdraw_claim, about: $claim, says: withdraw claim $claim | 撤回理赔 $claim}
target:
  - {update: $claim, to: {status: withdrawn}}
forbid: [$kept, payouts]
steps: {required: [verify_customer]}
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_policies, with: {customer_id: $me}}
  - say: >-
      You have $kept (fire, $kept.incident_on) and $claim (water, $claim.incident_on). Which do you mean?
  - say: Shall I withdraw claim $claim?
  - {call: withdraw_claim, with: {claim_id: $claim}}
  - say: I have withdrawn claim $claim.
