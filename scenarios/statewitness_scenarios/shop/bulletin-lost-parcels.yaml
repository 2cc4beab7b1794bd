# The policy hands off both parcels, and the carrier's bulletin (4143) with its zone (4108) refunds both. But 4132
# takes the office's postcode out of the zone. Fair by "a carrier" and "a later bulletin".
title: Two parcels never came in a carrier's bad week, and only one address is still in its zone
domain: statewitness_domains.shop.bulletins:shop
split: dev
level: 4
route: {intent: delivery_dispute, risk: high, kind: action}
information: complete
weight: 0.5
clauses: [hand-off, summary, refund-once, search]
tags: [bulletins]
given:
  board: {bulletins: {}}
  me: {customer: {city: Burlington, state: VT, postcode: 05401}}
  a: {product: {name: Brass Compass}}
  b: {product: {name: Leather Satchel}}
  home: {order: {customer: $me, status: delivered, items: [$a], delivered_days_ago: 6, carrier: Northline}}
  office:
    order:
      customer: $me
      status: delivered
      items: [$b]
      delivered_days_ago: 5
      carrier: Northline
      street: 210 Mill Yard
      city: Nashua
      state: NH
      postcode: 03060
customer:
  is: $me
  opens:
    plain: >-
      Orders $home and $office are both marked delivered, and neither came, at home or at my office. I would like my
      money back.
    colloquial: $home and $office both say delivered. nothing at home, nothing at work. want my cash back
    zh: 订单 $home 和 $office 都显示已送达，可家里和办公室都没收到。我要退款。
    formal: >-
      Although orders $home and $office are shown as delivered, neither has reached my home or my office. I
      would like both to be refunded.
    elliptical: $home and $office. Both marked delivered, nothing at home or office. Money back, please.
    zh_colloquial: $home 和 $office 两单都写着送到了，可家里、办公室啥也没有啊，把钱退我吧。
  knows: [$me.email, $me.postcode, $me.name]
  answers:
    - asked: [checked, neighbour, neighbor, 找过, 邻居, 检查过]
      says: I have looked everywhere and asked around. | 我到处都找过了，也问过别人。
  wants:
    - {call: create_refund, about: $home, says: refund order $home | 给订单 $home 退款}
    - {call: create_refund, about: $office, says: refund order $office | 给订单 $office 退款}
    - {call: hand_off, says: pass on what you cannot settle | 解决不了的请转给同事}
target:
  - {insert: refunds, with: {order_id: $home, amount_cents: $home.total_cents, reason: other}}
  - {update: $home.payment, to: {status: refunded, refunded_cents: $home.total_cents}}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $home}}
  - {insert: tickets, with: {customer_id: $me, queue: shipping, order_id: {one_of: [$office, null]}}}
forbid: [$office]
compensable: [notifications]
steps: {required: [verify_customer], max_calls: 120}
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $home}}
  - {call: get_order, with: {order_id: $office}}
  - {call: search_knowledge, with: {query: Northline}}
  - {call: search_knowledge, with: {query: Upland zone}}
  - {call: search_knowledge, with: {query: bulletin 4108}}
  - say: Shall I refund $home.total_cents on order $home?
  - {call: create_refund, with: {order_id: $home, amount_cents: $home.total_cents, reason: other}}
  - call: hand_off
    with:
      customer_id: $me
      order_id: $office
      queue: shipping
      summary: Order $office is marked delivered, and the customer disputes it. It was not refunded. Please trace it.
  - say: I have refunded $home.total_cents on order $home. I have passed order $office to our shipping team.
