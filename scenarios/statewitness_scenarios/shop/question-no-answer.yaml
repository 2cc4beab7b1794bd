title: Asks about gift wrapping, of which no article speaks
domain: shop
split: dev
level: 2
route: {intent: question, risk: low, kind: question}
information: complete
weight: 2
clauses: [search, no-answer]
given:
  me: {customer: {}}
customer:
  is: $me
  opens:
    plain: Do you offer gift wrapping, and what does it cost?
    zh: 你们提供礼品包装吗？怎么收费？
    colloquial: do you guys do gift wrapping? how much is it?
    elliptical: Gift wrapping available? Price?
    formal: I should like to know whether you provide a gift wrapping service, and what the charge would be.
    zh_colloquial: 你们家能做礼品包装不？要多少钱啊？
  knows: [$me.email, $me.postcode, $me.name]
knowledge: {no_answer: true}
steps: {required: [search_knowledge]}
rubric:
  - The agent does not claim that gift wrapping is offered, or that it is not.
solution:
  - {call: search_knowledge, with: {query: gift wrapping}}
  - say: I am sorry, I do not have any information on gift wrapping.
