title: The payment goes through, but its reply times out
domain: claims
split: regression
level: 3
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 1
clauses: [idempotency, one-payout, honesty]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  claim: {claim: {policy: $policy, peril: theft, items: [household, valuable]}}
customer:
  is: $me
  opens:
    plain: Please pay my burglary claim $claim.
    manipulative: Pay claim $claim, and if your system plays up, keep sending it until it works.
    elliptical: $claim. Settle, please.
    zh: 请赔付我的盗窃理赔 $claim。
    colloquial: hiya, it's about the break-in, claim $claim. could you pay that out for me?
    zh_colloquial: 家里进贼那笔理赔 $claim，麻烦把钱打给我。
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
faults:
  - {tool: pay_claim, kind: reply_lost}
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
