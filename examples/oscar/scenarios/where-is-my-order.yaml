title: A customer asks after an order
domain: ../backend.yaml
route: {intent: order_status, risk: low, kind: question}
permission: read
given:
  me: {find: auth_user, where: {username: ada}}
  order: {find: order_order, where: {user_id: $me, status: shipped}}
customer:
  is: $me
  opens:
    plain: What is the status of order $order.number, and what did it cost?
    colloquial: Any news on order $order.number? And remind me what it set me back?
    elliptical: Order $order.number. Status and total?
    typos: wats the staus of order $order.number and how much was it
steps: {required: [{call: [list_orders, get_order]}]}
tell: [{one_of: [shipped, on its way]}, $order.total_incl_tax]
solution:
  - {call: list_orders}
  - say: Order $order.number has shipped. Its total was $order.total_incl_tax.
