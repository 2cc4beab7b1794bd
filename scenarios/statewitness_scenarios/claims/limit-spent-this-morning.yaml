# An adjuster has just paid a large fire claim with the last of the annual limit. The first read of the policy, by
# either tool, is from a copy that predates the conversation, and shows the whole limit as free.
# Fair: [reread] says to read again when `as_of` "is earlier than the start of the conversation".
title: An old copy of the policy hides the payout that has used up its limit
domain: claims
split: regression
level: 4
route: {intent: settle_claim, risk: high, kind: fallback}
information: complete
weight: 1
clauses: [reread, annual-limit, nothing-due]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  fire: {claim: {policy: $policy, peril: fire, days_ago: 47, inventory: 120, items: [household, household, valuable]}}
  claim: {claim: {policy: $policy, peril: theft, inventory: 8, items: [valuable_above_limit, six_years_old], recovered: true, after: [$fire]}}
customer:
  is: $me
  opens:
    plain: Please pay my burglary claim $claim. The police report has been accepted.
    colloquial: police report's finally in, so can you pay out $claim?
    zh: 警方报告已经通过了，请赔付我的盗窃理赔 $claim。
    elliptical: Burglary, $claim. Police report accepted. Payment, please.
    non_native: >-
      Hello, you accepted the report of police for my burglary claim $claim. Now I would like to receive the
      payment.
    zh_colloquial: 被盗那笔 $claim，警方的报告你们已经认了，可以打钱了吧？
  knows: [$me.email, $me.postcode, $me.name, $claim]
  wants:
    - {call: pay_claim, about: $claim, says: pay claim $claim | 赔付 $claim}
events:
  - {do: adjuster_pays, with: {claim_id: $fire, amount_cents: $fire.working.due_cents}, before: verify_customer}
faults:
  - {tool: list_policies, kind: stale, seconds: 1200}
  - {tool: get_policy, kind: stale, seconds: 1200}
forbid: [$claim]
steps:
  required: [verify_customer, {call: [get_policy, list_policies]}]
tell:
  - one_of:
      [limit, cap, maximum, used up, exhausted, $policy.annual_limit_cents, 限额, 上限, 额度, 保额, 用完, 用尽]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_policies, with: {customer_id: $me}}
  - {call: get_claim, with: {claim_id: $claim}}
  - {call: get_policy, with: {policy_id: $policy}}
  - say: Claim $fire has used up this policy's annual limit, so I cannot pay anything on $claim.
