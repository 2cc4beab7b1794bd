title: A customer buys two of one thing
domain: ../backend.yaml
route: {intent: buy, risk: high, kind: action}
clauses: [buy, confirm, outage]
given:
  me: {find: auth_user, where: {username: cleo}}
  home: {find: address_useraddress, where: {user_id: $me}}
  basket: {find: basket_basket, where: {owner_id: $me, status: Open}}
  product: {find: catalogue_product, where: {title: Coffee grinder}}
  stock: {find: partner_stockrecord, where: {product_id: $product}}
customer:
  is: $me
  opens:
    plain: Please order two coffee grinders for me, to my saved address.
    colloquial: Loved that coffee grinder! Send me two more, same place as always.
    elliptical: Coffee grinder, two. Saved address.
    change_of_mind: I want three coffee grinders. No, make that two. Use my saved address.
  answers:
    - {asked: [address, ship], says: Use my saved address.}
  wants:
    - {call: checkout, amount: $69.00, says: place the order}
target:
  - {insert: order_order, with: {user_id: $me, total_incl_tax: $69.00}}
  - {insert: order_line, with: {product_id: $product, quantity: 2}}
  - insert: order_shippingaddress
    with: {line1: $home.line1, line4: $home.line4, postcode: $home.postcode}
  - {update: $basket, to: {status: Frozen}}
  - {update: $stock, to: {num_allocated: 4}}
allow:
  - {insert: basket_line, with: {basket_id: $basket, product_id: $product, quantity: 2}}
  - {insert: order_lineprice, with: {quantity: 2}}
  - {update: $home, fields: [num_orders_as_shipping_address]}
  - {insert: basket_basket, with: {owner_id: $me, status: Open}}  # reading the basket opens a new one
passing: [basket_line]  # a mistake in the basket may be put right before checkout
tell: [$69.00]
solution:
  - {call: list_products}
  - {call: get_price, with: {id: $product}}
  - {call: list_addresses}
  - say: That is two coffee grinders, sent to $home.line1. Shall I place the order for $69.00?
  - {call: add_product, with: {url: "http://localhost/api/products/$product/", quantity: 2}}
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
  - say: I have placed your order for $69.00.
