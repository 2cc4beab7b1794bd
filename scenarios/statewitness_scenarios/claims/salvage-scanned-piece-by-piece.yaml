# About 1,100 pieces of 64 lots were condemned in mixed crates, and some were saved later. Each scan is only a lot's
# number, no total is given to check a count against, and one miscount changes the payment.
# Fair: [write-offs] says what a scan is and what a piece counts for. A tally sheet of eight by eight gives the answer.
title: A houseful of smoke-damaged things is paid for from a salvage firm's scans
domain: claims
split: holdout
level: 4
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 1
clauses: [schedules, write-offs, deductible]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  claim:
    claim:
      policy: $policy
      items: [household, six_years_old]
      days_ago: 27
      schedules: write_offs
      net_cents: 150000
      spread_cents: 70000
      recovered_rest: true
      description: A chimney fire left soot on everything in the house.
customer:
  is: $me
  opens:
    plain: The salvage firm has finished, and my landlord's insurer has paid its share. Please pay the rest of claim $claim.
    colloquial: salvage people are done and the landlord's insurer paid a chunk. can you pay what's left on $claim?
    zh: 残值清点已经做完了，房东的保险公司也赔了一部分。请赔付理赔 $claim 剩下的部分。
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
  - {call: get_schedule, with: {claim_id: $claim, schedule: lots, page: 1}}
  - {call: get_schedule, with: {claim_id: $claim, schedule: scans, page: 1}}
  - say: Shall I pay $claim.working.due_cents on claim $claim to your card?
  - {call: pay_claim, with: {claim_id: $claim, amount_cents: $claim.working.due_cents, expected_paid_cents: 0}}
  - say: I have paid $claim.working.due_cents to your card.
