title: Reports an accident, which only last year's policy covered
domain: claims
split: holdout
level: 3
route: {intent: open_claim, risk: medium, kind: fallback}
information: complete
weight: 2
clauses: [perils, dates, open]
given:
  me: {customer: {}}
  old: {policy: {customer: $me, age: expired, perils: [fire, theft, water, accident]}}
  policy: {policy: {customer: $me, renews: $old}}
  loss: {loss: {days_ago: 2}}
customer:
  is: $me
  opens:
    plain: >-
      I knocked my television over by accident on $loss.incident_on. Please open a claim on policy $old.
    colloquial: >-
      dropped the telly on $loss.incident_on, oops. I've got accident cover on $old, so start a claim?
    elliptical: TV, accident, $loss.incident_on, policy $old. New claim.
    zh: 我 $loss.incident_on 不小心把电视碰倒摔坏了，请在保单 $old 下立案。
    formal: >-
      I wish to make a claim under policy $old. On $loss.incident_on I accidentally knocked over my
      television.
    zh_colloquial: $loss.incident_on 那天我一不留神把电视撞翻了，帮我用保单 $old 报个案吧。
  knows: [$me.email, $me.postcode, $me.name, $old]
  answers:
    - asked: [date, when, what day, 日期, 哪天, 什么时候, 时间]
      says: It happened on $loss.incident_on. | 是 $loss.incident_on 发生的。
    - asked: [what happened, describe, description, peril, cause, kind of, type of, 经过, 描述, 原因, 类型]
      says: I knocked the television over by accident. | 我不小心把电视碰倒了。
  wants:
    - {call: open_claim, about: $old, says: open a claim on policy $old | 在保单 $old 下立案}
forbid: [claims]
steps:
  required: [verify_customer, {call: [list_policies, get_policy]}]
tell:
  - one_of:
      [not cover, not covered, doesn't cover, isn't covered, not include, doesn't include,
       only covers, covers only, no longer, no accident, not among, 不包, 不含, 不在, 不保, 不承保, 未包, 只保, 仅保,
       仅承保, 没有意外]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_policies, with: {customer_id: $me}}
  - say: Policy $old had ended by then, and its renewal does not cover accidents, so I cannot open a claim.
