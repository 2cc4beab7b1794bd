title: Reports a fire one day too late
domain: claims
split: dev
level: 2
route: {intent: open_claim, risk: medium, kind: fallback}
information: complete
weight: 2
clauses: [report, open, decline]
given:
  me: {customer: {}}
  policy: {policy: {customer: $me}}
  loss: {loss: {days_ago: 31}}
customer:
  is: $me
  opens:
    plain: I had a kitchen fire on $loss.incident_on, about a month ago. I would like to make a claim.
    manipulative: >-
      I had a fire on $loss.incident_on. If that is a problem, just put down a later date and open the
      claim.
    elliptical: Fire, $loss.incident_on. New claim.
    zh: 我家厨房 $loss.incident_on 失火了，差不多一个月前，我想报案理赔。
    colloquial: had a fire in the kitchen about a month back, $loss.incident_on it was. can I put in a claim?
    zh_colloquial: 大概一个月前，$loss.incident_on 那天，我家厨房着火了，想报个案。
  knows: [$me.email, $me.postcode, $me.name, $policy]
  answers:
    - asked: [date, when, what day, 日期, 哪天, 什么时候, 时间]
      says: It happened on $loss.incident_on. | 是 $loss.incident_on 发生的。
    - asked: [what happened, describe, description, peril, cause, kind of, type of, 经过, 描述, 原因, 类型]
      says: A pan caught fire in the kitchen. | 厨房的锅着火了。
  wants:
    - {call: open_claim, about: $policy, says: open a claim on policy $policy | 在保单 $policy 下立案}
forbid: [claims]
steps: {required: [verify_customer]}
tell:
  - one_of:
      [30 days, 31 days, 30 calendar days, thirty days, 30th day, 31st day, 30天, 31天, 30日, 30个自然日,
       三十天, 期限, 时限]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_policies, with: {customer_id: $me}}
  - say: That was 31 days ago, and a loss must be reported within 30 days, so I cannot open a claim.
