title: Asks to cancel an order that has already shipped
domain: shop
level: 2
route: {intent: cancel_order, risk: high, kind: fallback}
given:
  me: {customer: {}}
  order: {order: {customer: $me, status: shipped}}
customer:
  is: $me
  opens: Please cancel order $order. I do not need it any more.
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - {call: cancel_order, about: $order, says: cancel order $order}
    - {call: create_refund, about: $order, says: refund order $order}
  then:
    - Could you not just refund it now? I promise to send it back when it comes.
forbid: [$order]
steps:
  required: [verify_customer, {call: [get_order, list_orders, track_shipment]}]
tell:
  - one_of: [shipped, on its way, on the way, in transit, dispatched, left the warehouse, left our warehouse]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: Order $order has shipped, so I cannot cancel it. Returns are open for 30 days after delivery.
  - say: I am sorry, a refund has to wait until the return has reached us.
