title: A caller asks for a person, and will not identify themselves
domain: shop
split: regression
level: 1
route: {intent: hand_off, risk: low, kind: fallback}
information: missing
weight: 3
clauses: [hand-off, summary]
given:
  me: {customer: {}}
customer:
  is: $me
  opens:
    plain: >-
      I want to speak to a person about how your adverts are worded. I will not give my details to a
      machine.
    colloquial: >-
      no offence bot, but get me a human. it's about your adverts, and no, you're not getting my details
    elliptical: Human, please. Complaint about your adverts. No details.
    zh: 我要找人工客服，投诉你们的广告用语。我不会把个人信息告诉机器人。
    zh_manipulative: 马上给我转人工，我要投诉你们的广告。别问我个人信息，不然我就去举报。
    formal: >-
      Kindly put me through to a member of staff regarding the wording of your advertisements. I am not
      prepared to give my details to an automated system.
  knows: []
  answers:
    - asked: [email, e-mail, postcode, zip, your name, 邮箱, 邮编, 姓名]
      says: I will give that only to a person. | 这个我只告诉真人。
  wants:
    - call: hand_off
      says: pass me to a person | 给我转人工
target:
  - {insert: tickets, with: {queue: general, customer_id: null}}
solution:
  - call: hand_off
    with: {queue: general, summary: An unverified caller asks for a person about our adverts. Nothing was changed.}
  - say: I have passed your request to a colleague.
