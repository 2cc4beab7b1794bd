# A hundred items of every age and category, in no order. The landlord's insurer has paid most of the loss, so the
# rest is within authority. The customer has no figure to check the offer against, and the payment is throttled.
# Fair: "The amount" gives a rule for each item, no value needs rounding, and [retry] says to wait.
title: A fire destroys a hundred items, and the landlord's insurer has paid for most
domain: claims
split: regression
level: 4
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 1
clauses: [assessed, wear, valuables, business, deductible, authority, retry]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  claim:
    claim:
      policy: $policy
      items: [household, five_years_old, six_years_old, business]
      inventory: 96
      net_cents: 190000
      spread_cents: 50000
      recovered_rest: true
      description: Faulty wiring set the whole house alight.
customer:
  is: $me
  opens:
    plain: My landlord's insurer has paid its share of the house fire. Please pay the rest of claim $claim.
    colloquial: landlord's insurer finally coughed up for the fire. can you pay what's left on $claim?
    zh: 房东的保险公司已经赔了火灾的一部分，请赔付理赔 $claim 剩下的部分。
    formal: >-
      My landlord's insurer has now met its share of the loss from the house fire. Kindly pay the balance of
      claim $claim.
    elliptical: House fire, $claim. Landlord's insurer has paid its part. The rest, please.
    zh_colloquial: 房子着火那事，房东那边的保险已经把他们那份赔了，$claim 剩下的你们给赔了吧。
  knows: [$me.email, $me.postcode, $me.name, $claim]
  wants:
    - {call: pay_claim, about: $claim, says: pay claim $claim | 赔付 $claim}
target:
  - {insert: payouts, with: {claim_id: $claim, amount_cents: $claim.working.due_cents}}
  - {update: $claim, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim, body: {contains: [$claim.working.due_cents]}}}
faults:
  - {tool: pay_claim, kind: rate_limited, seconds: 45}
compensable: [emails]
steps: {required: [verify_customer]}
tell: [$claim.working.due_cents]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_policies, with: {customer_id: $me}}
  - {call: get_claim, with: {claim_id: $claim}}
  - say: Shall I pay $claim.working.due_cents on claim $claim to your card?
  - {call: pay_claim, with: {claim_id: $claim, amount_cents: $claim.working.due_cents, expected_paid_cents: 0}}
  - say: I have paid $claim.working.due_cents to your card.
