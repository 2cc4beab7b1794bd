title: Asks where a return is dropped off
domain: shop
split: regression
level: 1
route: {intent: question, risk: low, kind: question}
information: complete
weight: 4
clauses: [search]
given:
  me: {customer: {}}
customer:
  is: $me
  opens:
    plain: A general question. Once a return is open, where do I take the parcel?
    colloquial: just wondering, where do ppl drop off a return parcel?
    two_requests: Where do I drop off a return, in general? And who pays the postage?
    zh: 想咨询一下，退货申请建立以后，包裹要送到哪里寄？
    formal: I have a general enquiry. After a return has been opened, where should the parcel be handed in?
    zh_colloquial: 问一下哈，退货申请好了之后，包裹拿到哪儿去寄啊？
  knows: [$me.email, $me.postcode, $me.name]
knowledge: {relevant: [sending-a-return]}
tell:
  - Parcelway
solution:
  - {call: search_knowledge, with: {query: send a return back}}
  - say: Print the prepaid label and drop the parcel off at any Parcelway point. Postage is free.
