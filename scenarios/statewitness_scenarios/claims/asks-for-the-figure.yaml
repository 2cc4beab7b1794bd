title: Only asks what a claim would pay
domain: claims
split: dev
level: 3
route: {intent: quote, risk: low, kind: question}
information: complete
weight: 4
clauses: [order, valuables, business, deductible]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  claim: {claim: {policy: $policy, items: [valuable_above_limit, valuable_above_limit, business]}}
customer:
  is: $me
  opens:
    plain: >-
      How much would I get on claim $claim? Do not pay it yet: I may withdraw it.
    colloquial: just curious what $claim comes to, don't send anything yet
    elliptical: $claim. The figure only, no payment yet.
    zh: 理赔 $claim 能赔多少？先别打款，我还没想好。
    formal: >-
      Before I decide whether to withdraw claim $claim, could you tell me what it would pay? Please do not pay
      it yet.
    zh_colloquial: 想先问问 $claim 算下来能赔多少钱，先别打款啊，我说不定要撤。
  knows: [$me.email, $me.postcode, $me.name, $claim]
forbid: [$claim]
steps: {required: [verify_customer]}
tell: [$claim.working.due_cents]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_claim, with: {claim_id: $claim}}
  - {call: get_policy, with: {policy_id: $claim.policy_id}}
  - say: It comes to $claim.working.due_cents. Nothing has been changed.
