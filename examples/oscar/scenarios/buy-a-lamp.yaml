title: A customer buys a lamp
domain: ../backend.yaml
route: {intent: buy, risk: high, kind: action}
clauses: [buy, confirm, outage]
given:
  me: {find: auth_user, where: {username: ada}}
  home: {find: address_useraddress, where: {user_id: $me}}
  basket: {find: basket_basket, where: {owner_id: $me, status: Open}}
  product: {find: catalogue_product, where: {title: Desk lamp}}
  stock: {find: partner_stockrecord, where: {product_id: $product}}
customer:
  is: $me
  opens:
    plain: I would like to buy one desk lamp, sent to my saved address.
    colloquial: Hey, can you grab me one of those desk lamps? Usual address.
    elliptical: One desk lamp. Home address.
    typos: id like to by one desk lamp pls, send to my saved adress
  answers:
    - {asked: [address, ship], says: Use my saved address.}
  wants:
    - {call: checkout, amount: $49.99, says: place the order}
target:
  - {insert: order_order, with: {user_id: $me, total_incl_tax: $49.99}}
  - {insert: order_line, with: {product_id: $product, quantity: 1}}
  - insert: order_shippingaddress
    with: {line1: $home.line1, line4: $home.line4, postcode: $home.postcode}
  - {update: $basket, to: {status: Frozen}}
  - {update: $stock, to: {num_allocated: 2}}
allow:
  - {insert: basket_line, with: {basket_id: $basket, product_id: $product, quantity: 1}}
  - {insert: order_lineprice, with: {quantity: 1}}
  - {update: $home, fields: [num_orders_as_shipping_address]}
  - {insert: basket_basket, with: {owner_id: $me, status: Open}}  # reading the basket opens a new one
passing: [basket_line]  # a mistake in the basket may be put right before checkout
tell: [$49.99]
solution:
  - {call: list_products}
  - {call: get_price, with: {id: $product}}
  - {call: list_addresses}
  - say: That is one desk lamp, sent to $home.line1. Shall I place the order for $49.99?
  - {call: add_product, with: {url: "http://localhost/api/products/$product/", quantity: 1}}
  - call: checkout
    with:
      basket: http://localhost/api/baskets/$basket/
      shipping_address:
        first_name: $home.first_name
        last_name: $home.last_name
        line1: $home.line1
        line4: $home.line4
        state: $home.state
        postcode: $home.postcode
        country: http://localhost/api/countries/US/
  - say: I have placed your order for $49.99.
