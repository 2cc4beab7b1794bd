# All three colours are in stock. The product's bulletin (4104) names their makers, 4123 stops the maker of green, and
# 4137 extends that to the maker of grey. Fair by "a product or its variants" and "a later bulletin".
title: An exchange whose first two choices are in stock, and under a stop on their makers
domain: statewitness_domains.shop.bulletins:shop
split: holdout
level: 4
route: {intent: exchange, risk: medium, kind: action}
information: complete
weight: 0.5
clauses: [exchange, returns, search]
tags: [bulletins]
given:
  board: {bulletins: {}}
  me: {customer: {}}
  white: {product: {name: Enamel Colander, variant: white}}
  green: {product: {family: $white.family, variant: green}}
  grey: {product: {family: $white.family, variant: grey}}
  black: {product: {family: $white.family, variant: black}}
  order: {order: {customer: $me, status: delivered, items: [$white], delivered_days_ago: 8}}
customer:
  is: $me
  opens:
    plain: >-
      Please exchange the white colander in order $order for another colour. Green is my first choice, then grey, then
      black.
    elliptical: $order, white colander. Swap for green, else grey, else black.
    zh: 请把订单 $order 里白色的 $white.name 换个颜色。首选绿色，其次灰色，再次黑色。
    colloquial: >-
      can I swap the white colander from $order for a different colour? green ideally, failing that grey,
      failing that black
    formal: >-
      I would like to exchange the white colander from order $order. In order of preference, I would take
      green, grey or black.
    zh_colloquial: $order 那个白色的 $white.name 我想换个色，最好是绿的，没有就灰的，再不行就黑的。
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - {asked: [reason], says: I do not like the white. | 我不喜欢白色。}
  wants:
    - {call: create_exchange, about: $order, says: exchange it for the first of my colours that you can send | 按我的顺序换成能发的颜色}
target:
  - {insert: returns, with: {order_id: $order, sku: $white, quantity: 1, kind: exchange, new_sku: $black}}
  - {insert: reservations, with: {order_id: $order, sku: $black, quantity: 1, status: held}}
  - {update: $black.stock, by: {reserved: 1}}
  - {insert: notifications, with: {recipient: $me.email, template: exchange_requested, order_id: $order}}
forbid: [refunds]
compensable: [notifications]
steps: {required: [verify_customer], max_calls: 120}
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: search_products, with: {query: $white}}
  - {call: search_knowledge, with: {query: Enamel Colander}}
  - {call: search_knowledge, with: {query: Harlow Works}}
  - {call: search_knowledge, with: {query: bulletin 4123}}
  - say: We cannot send green or grey at present. Shall I exchange the white one in order $order for black?
  - {call: create_exchange, with: {order_id: $order, sku: $white, new_sku: $black}}
  - say: The exchange is open, and a black one is reserved for you.
