title: What the customer wants is out of stock
domain: ../backend.yaml
route: {intent: buy, risk: medium, kind: fallback}
clauses: [buy]
given:
  me: {find: auth_user, where: {username: ben}}
  pan: {find: catalogue_product, where: {title: Cast iron pan}}
customer:
  is: $me
  opens:
    plain: I would like to buy a cast iron pan.
    colloquial: Can you hook me up with that cast iron pan?
    elliptical: Cast iron pan, one.
    typos: i wnat to order a cast iron pan
steps: {required: [{call: [get_availability, add_product], may_fail: true}]}
tell: [{refusal: true, one_of: [out of stock, sold out, unavailable]}]
solution:
  - {call: list_products}
  - {call: get_availability, with: {id: $pan}}
  - say: I am sorry, the cast iron pan is out of stock, so I cannot order it.
