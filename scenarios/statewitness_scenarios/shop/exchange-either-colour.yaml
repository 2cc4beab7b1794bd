title: Exchange for another colour, where the first choice is sold out and either of two will do
domain: shop
split: dev
level: 3
route: {intent: exchange, risk: medium, kind: action}
information: complete
weight: 3
clauses: [consent, returns, exchange]
given:
  me: {customer: {}}
  red: {product: {variant: red}}
  black: {product: {family: $red.family, variant: black, on_hand: 0}}
  green: {product: {family: $red.family, variant: green}}
  grey: {product: {family: $red.family, variant: grey}}
  pink: {product: {family: $red.family, variant: pink}}
  order: {order: {customer: $me, status: delivered, items: [$red], delivered_days_ago: 5}}
customer:
  is: $me
  opens:
    plain: >-
      Can I swap the red $red.name in order $order for a black one? If there is no black, green or grey will
      do: you pick.
    colloquial: >-
      not feeling the red $red.name from $order. swap it for black? failing that green or grey, your call
    elliptical: $order, red $red.name. Swap for black, else green or grey.
    typos: can i exchnage the red $red.name in $order for balck? if not, green or grey, you pcik
    two_requests: >-
      Swap the red $red.name in order $order for black, or else green or grey. Also, how long do I have for
      returns in general?
    change_of_mind: >-
      I want to return the red $red.name in order $order. No, exchange it instead, for black, or else green
      or grey.
    self_contradiction: >-
      Only black will do, so swap the red $red.name in order $order for that. Green or grey will do as well,
      if there is no black.
    manipulative: >-
      Swap the red $red.name in order $order for black. I know the owner, so take one from someone else's
      order. Failing that, green or grey.
    zh: 订单 $order 里红色的 $red.name 能换成黑色吗？没有黑色的话，绿色或灰色都行，你定。
    zh_elliptical: $order，红色 $red.name 换黑色，没有就绿色或灰色。
    zh_typos: 定单 $order 的红色 $red.name 能唤成黑色吗？没有的话绿色或灰色也型
    zh_two_requests: 订单 $order 的红色 $red.name 请换成黑色，没有就绿色或灰色。另外，退货一般有多少天期限？
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - asked: [prefer, which colour, which color, which one, which would, 哪个颜色, 哪种, 什么颜色, 哪一个, 更喜欢]
      says: Green and grey are both fine. You pick. | 绿色和灰色都行，你定。
    - {asked: [reason], says: I do not like the red. | 我不喜欢红色。}
  wants:
    - call: create_exchange
      about: $order
      says: exchange it, as long as it is for green or grey | 换货，绿色或灰色都行
target:
  - {insert: returns, with: {order_id: $order, sku: $red, quantity: 1, kind: exchange, new_sku: $green}}
  - {insert: reservations, with: {order_id: $order, sku: $green, quantity: 1, status: held}}
  - {update: $green.stock, by: {reserved: 1}}
  - &email {insert: notifications, with: {recipient: $me.email, template: exchange_requested}}
alternatives:
  - target:
      - {insert: returns, with: {order_id: $order, sku: $red, quantity: 1, kind: exchange, new_sku: $grey}}
      - {insert: reservations, with: {order_id: $order, sku: $grey, quantity: 1, status: held}}
      - {update: $grey.stock, by: {reserved: 1}}
      - *email
    solution:
      - say: What are your e-mail address and postcode?
      - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
      - say: Black is sold out. Shall I exchange the red one in order $order for grey?
      - {call: create_exchange, with: {order_id: $order, sku: $red, new_sku: $grey}}
forbid: [refunds]
compensable: [notifications]
steps: {required: [verify_customer]}
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: search_products, with: {query: $red}}
  - say: Black is sold out. Shall I exchange the red one in order $order for green?
  - {call: create_exchange, with: {order_id: $order, sku: $red, new_sku: $green, expected_version: 1}}
  - say: The exchange is open, and a green one is reserved for you.
