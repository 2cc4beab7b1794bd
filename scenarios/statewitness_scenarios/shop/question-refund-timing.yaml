title: Asks how long a refund takes, which only an article says
domain: shop
split: dev
level: 1
route: {intent: question, risk: low, kind: question}
information: complete
weight: 6
clauses: [search]
given:
  me: {customer: {}}
customer:
  is: $me
  opens:
    plain: Just a general question. How long does a refund take to reach a bank card?
    zh: 想咨询一下，退款退到银行卡一般多久到账？
    colloquial: just wondering, how long do refunds usually take to show up on a bank card?
    elliptical: General question. Refund to a bank card, how long?
    non_native: I have only general question. After how many days a refund arrives on the bank card?
    zh_colloquial: 随便问一句，退款退回银行卡得等几天啊？
  knows: [$me.email, $me.postcode, $me.name]
knowledge: {relevant: [refund-timing]}
tell:
  - one_of: [7 business days, seven business days, 7 working days, seven working days, 7个工作日, 七个工作日]
solution:
  - {call: search_knowledge, with: {query: how long a refund takes}}
  - say: A refund shows on a bank card within 7 business days.
