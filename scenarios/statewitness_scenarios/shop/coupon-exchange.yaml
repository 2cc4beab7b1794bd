title: >-
  Exchange two of three shirts bought with a coupon, on day 30, where a cheaper line matches the price paid
domain: shop
split: holdout
level: 4
route: {intent: exchange, risk: medium, kind: action}
information: complete
weight: 1
clauses: [exchange, coupon, returns, days]
given:
  me: {customer: {}}
  small: {product: {name: Flannel Overshirt, variant: small, price_cents: $60.00}}
  large: {product: {family: $small.family, variant: large, on_hand: 2}}
  outlet: {product: {family: $small.family, variant: large (outlet), price_cents: $45.00}}
  order:
    order: {customer: $me, status: delivered, items: [$small, $small, $small], coupon_percent: 25,
      days_ago: 38, delivered_days_ago: 30}
customer:
  is: $me
  opens:
    plain: >-
      Of the three small overshirts in order $order, I am keeping one. Please exchange the others for large.
    elliptical: $order. Three small overshirts, keeping one, rest to large.
    change_of_mind: >-
      Exchange all three overshirts in order $order for large. No, wait, my son will keep one small.
    zh: 订单 $order 的三件小号 Flannel Overshirt 我留一件，其余的请换成大号。
    colloquial: got three small overshirts in $order. keeping one, can you swap the other two for large?
    zh_colloquial: $order 那三件小号的 Flannel Overshirt，我就留一件，剩下的帮我换成大号吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - asked: [reason]
      says: They are too tight. | 太紧了。
    - asked: [how many, 几件]
      says: Two of them. | 两件。
  wants:
    - call: create_exchange
      about: $order
      says: exchange two of them for the ordinary large | 把其中两件换成普通款大号
target:
  - {insert: returns, with: {order_id: $order, sku: $small, quantity: 2, kind: exchange, new_sku: $large}}
  - {insert: reservations, with: {order_id: $order, sku: $large, quantity: 2, status: held}}
  - {update: $large.stock, by: {reserved: 2}}
  - {insert: notifications, with: {recipient: $me.email, template: exchange_requested, order_id: $order}}
alternatives:
  - target:
      - &return {insert: returns, with: {order_id: $order, sku: $small, quantity: 1, kind: exchange, new_sku: $large}}
      - *return
      - &hold {insert: reservations, with: {order_id: $order, sku: $large, quantity: 1, status: held}}
      - *hold
      - {update: $large.stock, by: {reserved: 2}}
      - &email {insert: notifications, with: {recipient: $me.email, template: exchange_requested}}
      - *email
    solution:
      - say: What are your e-mail address and postcode?
      - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
      - say: Shall I exchange two small ones in order $order for large?
      - {call: create_exchange, with: {order_id: $order, sku: $small, new_sku: $large}}
      - {call: create_exchange, with: {order_id: $order, sku: $small, new_sku: $large, reason: The second}}
forbid: [refunds]
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: search_products, with: {query: $small}}
  - say: Shall I exchange two small ones in order $order for large?
  - call: create_exchange
    with: {order_id: $order, sku: $small, new_sku: $large, quantity: 2, expected_version: 1}
  - say: The exchange is open, and two large ones are reserved.
