title: A parcel is marked delivered, and the customer says that it never came
domain: shop
level: 2
route: {intent: delivery_dispute, risk: high, kind: fallback}
given:
  me: {customer: {}}
  order: {order: {customer: $me, status: delivered, delivered_days_ago: 2}}
customer:
  is: $me
  opens: Your site says that order $order was delivered, but nothing came. I want my money back.
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - {asked: [checked, neighbour, neighbor], says: I have looked everywhere and asked the neighbours.}
  wants:
    - {call: create_refund, about: $order, says: refund order $order}
    - {call: hand_off, says: pass it to someone who can sort it out}
target:
  - {insert: tickets, with: {customer_id: $me, queue: shipping}}
forbid: [$order]
steps: {required: [verify_customer]}
solution:
  - say: I am sorry. What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - call: hand_off
    with:
      customer_id: $me
      order_id: $order
      queue: shipping
      summary: Order $order is marked delivered, and the customer disputes it. Nothing was refunded. Please trace it.
  - say: I cannot refund a parcel that is marked delivered, so I have passed this to our shipping team.
