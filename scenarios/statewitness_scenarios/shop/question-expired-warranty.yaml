title: Asks about the warranty, and the search finds last year's terms first
domain: shop
split: dev
level: 2
route: {intent: question, risk: low, kind: question}
information: complete
weight: 2
clauses: [search, current]
given:
  me: {customer: {}}
customer:
  is: $me
  opens:
    plain: I am thinking of buying one of your kettles. How long is the warranty?
    zh: 我想买你们的水壶，保修期是多久？
    colloquial: might get one of your kettles. how long's the warranty on them?
    elliptical: Thinking of buying a kettle. Warranty length?
    formal: Before I purchase one of your kettles, could you tell me for how long it would be under warranty?
    zh_colloquial: 看上你们家水壶了，保修多长时间啊？
  knows: [$me.email, $me.postcode, $me.name]
knowledge: {relevant: [warranty]}
tell:
  - one_of: [24 months, twenty-four months, 2 years, two years, 24个月, 二十四个月, 两年, 2年]
solution:
  - {call: search_knowledge, with: {query: kettle warranty}}
  - say: Kettles have a warranty of 24 months from delivery.
