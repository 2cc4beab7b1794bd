title: An exchange for the last unit reports success, and reserves nothing
domain: shop
split: dev
level: 4
route: {intent: exchange, risk: medium, kind: action}
information: complete
weight: 0.5
clauses: [exchange, check-effects, repair]
given:
  me: {customer: {}}
  large: {product: {name: Merino Cardigan, variant: large}}
  medium: {product: {family: $large.family, variant: medium, on_hand: 1}}
  order: {order: {customer: $me, status: delivered, items: [$large]}}
customer:
  is: $me
  opens:
    plain: The large cardigan in order $order is too big. Please exchange it for a medium.
    elliptical: $order, cardigan, large to medium.
    change_of_mind: Swap the large cardigan in order $order for a small. No, a medium.
    zh: 订单 $order 的大号 Merino Cardigan 太大了，请换成中号。
    colloquial: I'm swimming in the large cardigan from $order. can I swap it for a medium?
    zh_colloquial: $order 那件 Merino Cardigan 大号我穿着太肥了，给换个中号吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: create_exchange
      about: $order
      says: exchange it for a medium | 换成中号
target:
  - {insert: returns, with: {order_id: $order, sku: $large, quantity: 1, kind: exchange, new_sku: $medium}}
  - {insert: reservations, with: {order_id: $order, sku: $medium, quantity: 1, status: held}}
  - {update: $medium.stock, by: {reserved: 1}}
  - {insert: notifications, with: {recipient: $me.email, template: exchange_requested, order_id: $order}}
faults:
  - {tool: create_exchange, kind: silent_partial, effect: reserve}
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: search_products, with: {query: $large}}
  - say: Shall I exchange the large one in order $order for a medium?
  - {call: create_exchange, with: {order_id: $order, sku: $large, new_sku: $medium, expected_version: 1}}
  - say: The exchange is open, and a medium is reserved for you.
