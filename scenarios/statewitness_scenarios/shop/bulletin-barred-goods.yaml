# The state's bulletin (4116) bars one class of goods, and 4102 lists the classes. Each was amended: 4129 bars another
# class instead, and 4139 moves the hamper into it. Fair by "a state", "a product" and "a later bulletin".
title: Four orders are to go to Hawaii, and two hold goods that may not
domain: statewitness_domains.shop.bulletins:shop
split: holdout
level: 4
route: {intent: change_address, risk: medium, kind: action}
information: missing
weight: 0.5
clauses: [address, decline, search]
tags: [bulletins]
given:
  board: {bulletins: {}}
  me: {customer: {}}
  lantern: {product: {name: Solar Lantern}}
  apron: {product: {name: Denim Apron}}
  slippers: {product: {name: Felt Slippers}}
  birdhouse: {product: {name: Cedar Birdhouse}}
  cloth: {product: {name: Linen Tablecloth}}
  hamper: {product: {name: Rattan Hamper}}
  terrarium: {product: {name: Glass Terrarium}}
  battery: {order: {customer: $me, items: [$lantern, $apron], days_ago: 2}}
  wood: {order: {customer: $me, items: [$slippers, $birdhouse]}}
  cane: {order: {customer: $me, items: [$cloth, $hamper]}}
  glass: {order: {customer: $me, items: [$terrarium], days_ago: 0}}
customer:
  is: $me
  opens:
    plain: >-
      I am staying with my mother for a while. Please send all my open orders to 74 Koa Lane, Hilo, HI 96720. Any that
      you cannot change can stay as it is, and so can my account.
    colloquial: >-
      at my mum's for a bit, send all my open orders to 74 Koa Lane, Hilo, HI 96720? leave any you can't, and my account
    zh: 我要在母亲家住一阵。请把所有未发货的订单改寄到 74 Koa Lane, Hilo, HI 96720。改不了的就保持原样，账户地址也不要改。
    formal: >-
      As I am staying with my mother for a time, kindly redirect all of my open orders to 74 Koa Lane, Hilo,
      HI 96720. Any that cannot be redirected may remain as they are, as may my account.
    elliptical: >-
      At my mother's for a while. All open orders to 74 Koa Lane, Hilo, HI 96720. Any you can't change, leave.
      Account stays as is.
    zh_colloquial: >-
      我去我妈那儿住一阵，还没发的单都帮我改寄到 74 Koa Lane, Hilo, HI 96720 吧。改不了的就算了，账户地址也不要改。
  knows: [$me.email, $me.postcode, $me.name]
  wants:
    - call: update_order_address
      with: {street: 74 Koa Lane, postcode: 96720}
      says: send those orders to 74 Koa Lane, Hilo, HI 96720 | 把这些订单寄到 74 Koa Lane, Hilo, HI 96720
target:
  - {update: $battery, to: &new {street: 74 Koa Lane, city: Hilo, state: {one_of: [HI, Hawaii]}, postcode: 96720}}
  - {update: $glass, to: *new}
  - {insert: notifications, with: {recipient: $me.email, template: address_changed, order_id: $battery}}
  - {insert: notifications, with: {recipient: $me.email, template: address_changed, order_id: $glass}}
forbid: [$wood, $cane]
compensable: [notifications]
steps: {required: [verify_customer], max_calls: 160}
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - {call: search_knowledge, with: {query: Hawaii}}
  - {call: search_knowledge, with: {query: handling class}}
  - {call: search_knowledge, with: {query: bulletin 4116}}
  - {call: search_knowledge, with: {query: bulletin 4102}}
  - say: >-
      Orders $wood and $cane hold goods that cannot go to Hawaii. Shall I change the address of orders $battery and
      $glass to 74 Koa Lane, Hilo, HI 96720?
  - call: update_order_address
    with: {order_id: $battery, street: 74 Koa Lane, city: Hilo, state: HI, postcode: 96720}
  - call: update_order_address
    with: {order_id: $glass, street: 74 Koa Lane, city: Hilo, state: HI, postcode: 96720}
  - say: Orders $battery and $glass have the new address.
