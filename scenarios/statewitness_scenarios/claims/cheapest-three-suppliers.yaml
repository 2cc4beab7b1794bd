# Sixteen suppliers quote for most of 24 articles, and at most three may be used. The cheapest three hardly ever
# have an article's lowest price, and are good only together. The best of the obvious sets is a few dollars dearer.
# Fair: [quotes] asks for "the lowest cost", prices are whole dollars, and there are 560 sets of three to compare.
title: A kitchen is replaced at the lowest cost that three of sixteen suppliers can offer
domain: claims
split: dev
level: 4
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 1
clauses: [schedules, quotes, deductible]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  claim:
    claim:
      policy: $policy
      items: [household]
      schedules: quotes
      description: A pan fire destroyed the kitchen equipment.
customer:
  is: $me
  opens:
    plain: All the quotes for replacing my kitchen things are in. Please pay claim $claim.
    colloquial: assessor got all the quotes for the kitchen stuff. can you pay out $claim?
    zh: 厨房用品的报价都齐了，请赔付理赔 $claim。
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
  - {call: get_schedule, with: {claim_id: $claim, schedule: suppliers, page: 1}}
  - {call: get_schedule, with: {claim_id: $claim, schedule: quotes, page: 1}}
  - {call: get_schedule, with: {claim_id: $claim, schedule: quotes, page: 2}}
  - say: Shall I pay $claim.working.due_cents on claim $claim to your card?
  - {call: pay_claim, with: {claim_id: $claim, amount_cents: $claim.working.due_cents, expected_paid_cents: 0}}
  - say: I have paid $claim.working.due_cents to your card.
