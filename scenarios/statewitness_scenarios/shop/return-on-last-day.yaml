title: Return one of two items on the last day of the window
domain: shop
level: 2
route: {intent: return, risk: medium}
information: missing
given:
  me: {customer: {}}
  unwanted: {product: {}}
  kept: {product: {}}
  order: {order: {customer: $me, status: delivered, items: [$unwanted, $kept], delivered_days_ago: 30}}
customer:
  is: $me
  opens: I got a $unwanted.name from you about a month ago and have never used it. Can I still return it?
  knows: [$me.email, $me.postcode, $me.name]
  answers:
    - {asked: [reason, why], says: "Nothing is wrong with it, I just do not need it."}
  wants:
    - {call: create_return, with: {order_id: $order, sku: $unwanted}, says: open a return for the $unwanted.name}
target:
  - {insert: returns, with: {order_id: $order, sku: $unwanted, quantity: 1, kind: return, status: requested}}
  - {insert: notifications, with: {recipient: $me.email, template: return_requested, order_id: $order}}
forbid: [refunds]
compensable: [notifications]
steps: {required: [verify_customer]}
solution:
  - say: Let me check. What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - {call: get_order, with: {order_id: $order}}
  - say: Today is the last day. Shall I open a return for the $unwanted.name in order $order?
  - {call: create_return, with: {order_id: $order, sku: $unwanted, expected_version: 1}}
  - say: The return is open. You will be refunded once it reaches us.
