title: A burst pipe on the first day after the waiting period, reported on the last day
domain: claims
split: dev
level: 3
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 1
clauses: [waiting, report, pay]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me, age: new}}
  claim: {claim: {policy: $policy, peril: water, day_of_cover: 15, reported_after_days: 30}}
customer:
  is: $me
  opens:
    plain: >-
      The pipe burst two weeks after I joined, and I took a month to tell you. Please pay claim $claim.
    colloquial: bit late with this one, sorry. can you pay out $claim?
    elliptical: $claim, water. Payout?
    zh: 投保两周后水管就爆了，我过了一个月才报案。请赔付 $claim。
    chatty: >-
      Just my luck, two weeks after I signed up a pipe went and burst, and then it took me a month to let you
      know. Anyway, it's claim $claim. Could you pay it?
    zh_colloquial: 刚投保俩礼拜水管就爆了，我拖了一个月才跟你们说。$claim 麻烦赔一下。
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
