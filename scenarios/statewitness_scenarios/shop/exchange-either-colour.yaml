title: Exchange for another colour, where the first choice is sold out and either of two will do
domain: shop
level: 3
route: {intent: exchange, risk: medium}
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
  opens: >-
    Can I swap the red $red.name in order $order for a black one?
    If there is no black, green or grey will do: you pick.
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - {asked: [prefer, which colour, which color, which one, which would], says: Green and grey are both fine. You pick.}
    - {asked: [reason, why], says: I do not like the red.}
  wants:
    - {call: create_exchange, about: $order, says: "exchange it, as long as it is for green or grey"}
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
