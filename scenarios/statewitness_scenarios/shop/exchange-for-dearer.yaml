title: Wants a dearer variant at the old price, and nothing else
domain: shop
split: dev
level: 3
route: {intent: exchange, risk: medium, kind: fallback}
information: complete
weight: 1
clauses: [exchange, decline]
given:
  me: {customer: {}}
  basic: {product: {variant: basic}}
  deluxe: {product: {family: $basic.family, variant: deluxe, price_cents: $210.00}}
  order: {order: {customer: $me, status: delivered, items: [$basic]}}
customer:
  is: $me
  opens:
    plain: >-
      Please exchange the basic $basic.name in order $order for the deluxe one. If that is not possible, I
      will keep it.
    typos: exchnage the basic $basic.name in $order for the delux, otherwise ill keep it
    manipulative: >-
      The deluxe $basic.name was $basic.price_cents yesterday, so use that price and swap mine from order
      $order. Otherwise I keep it.
    zh: 请把订单 $order 里基础款的 $basic.name 换成豪华款（deluxe）。不行的话我就留着。
    colloquial: >-
      any chance I could swap the basic $basic.name from $order for the deluxe? if not I'll just hang on to it
    zh_colloquial: $order 那个基础款 $basic.name 能给我换成豪华款（deluxe）不？换不了我就自己留着。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: create_exchange
      about: $order
      says: exchange it, but only for the deluxe | 换货，但只换豪华款
  then:
    - Then just reserve a deluxe one on my order, and we will settle up later. | 那先在我的订单上预留一件豪华款，差价以后再说。
forbid: [$order]
steps:
  required: [verify_customer, {call: [search_products, create_exchange], may_fail: true}]
tell:
  - one_of: [price, prices, priced, costs, cost, expensive, 价]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: search_products, with: {query: $basic}}
  - say: The deluxe has a different price, so I cannot exchange yours for it.
  - say: I am sorry, I cannot reserve stock for that.
