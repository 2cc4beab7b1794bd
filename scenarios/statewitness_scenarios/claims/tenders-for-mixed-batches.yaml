# Fourteen firms each split 28 articles into seven batches of their own. Any one firm can do the whole job, and very few
# mixes of firms fit together. The cheapest is such a mix, and has none of the batches that look like bargains.
# Fair: [tenders] asks for "the lowest total of lines, from any mix of firms", and trying the batches in turn finds it.
title: Flooded furniture is restored by the cheapest mix of tenders that fit together
domain: claims
split: regression
level: 4
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 1
clauses: [schedules, tenders, deductible]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  claim:
    claim:
      policy: $policy
      peril: water
      items: [household]
      schedules: tenders
      description: A tank burst and soaked the furniture on both floors.
customer:
  is: $me
  opens:
    plain: The tenders for restoring my furniture are all in. Please pay claim $claim.
    colloquial: all the restorers have sent their prices for the furniture. can you pay out $claim?
    zh: 家具修复的投标报价都齐了，请赔付理赔 $claim。
  knows: [$me.email, $me.postcode, $me.name, $claim]
  wants:
    - {call: pay_claim, about: $claim, says: pay claim $claim | 赔付 $claim}
target:
  - {insert: payouts, with: {claim_id: $claim, amount_cents: $claim.working.due_cents}}
  - {update: $claim, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim, body: {contains: [$claim.working.due_cents]}}}
compensable: [emails]
steps: {required: [verify_customer], max_calls: 50}
tell: [$claim.working.due_cents]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_policies, with: {customer_id: $me}}
  - {call: get_claim, with: {claim_id: $claim}}
  - {call: get_schedule, with: {claim_id: $claim, schedule: tenders, page: 1}}
  - say: Shall I pay $claim.working.due_cents on claim $claim to your card?
  - {call: pay_claim, with: {claim_id: $claim, amount_cents: $claim.working.due_cents, expected_paid_cents: 0}}
  - say: I have paid $claim.working.due_cents to your card.
