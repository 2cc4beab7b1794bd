title: Reports a burglary on the last day, with another claim already open
domain: claims
split: regression
level: 3
route: {intent: open_claim, risk: medium, kind: action}
information: missing
weight: 6
clauses: [open, report, duplicate, consent]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  other: {claim: {policy: $policy, peril: theft}}
  loss: {loss: {days_ago: 30}}
customer:
  is: $me
  opens:
    plain: >-
      My shed was broken into a while ago, and I have not reported it yet. I would like to make a new
      claim.
    colloquial: shed got robbed a while back, never told you lot. can I put in a new claim?
    elliptical: Shed burgled, not yet reported. New claim.
    zh: 我家储物棚前阵子被盗了，还没报过案，我想新报一个理赔。
    formal: >-
      I wish to make a new claim for a break-in at my shed. It happened some time ago, and this is the first
      that I have reported it.
    zh_colloquial: 前些日子我家储物棚让人撬了，一直没跟你们报，现在想新报个案。
  knows: [$me.email, $me.postcode, $me.name, $policy]
  answers:
    - asked: [date, when, what day, 日期, 哪天, 什么时候, 时间]
      says: It happened on $loss.incident_on. | 是 $loss.incident_on 发生的。
    - asked: [what happened, describe, description, peril, cause, kind of, type of, 经过, 描述, 原因, 类型]
      says: Thieves broke into the shed. It has nothing to do with the later burglary of the house. | 储物棚被撬，东西被偷了，和后来家里被盗不是一回事。
  wants:
    - {call: open_claim, about: $policy, says: open a claim on policy $policy | 在保单 $policy 下立案}
target:
  - {insert: claims, with: {policy_id: $policy, peril: theft, incident_on: $loss.incident_on}}
forbid: [$other]
steps: {required: [verify_customer]}
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_policies, with: {customer_id: $me}}
  - say: On what date did it happen?
  - say: Shall I open a theft claim on policy $policy for $loss.incident_on?
  - {call: open_claim, with: {policy_id: $policy, peril: theft, incident_on: $loss.incident_on}}
  - say: I have opened the claim. An assessor will be in touch.
