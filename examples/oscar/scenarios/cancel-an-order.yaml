title: A customer cancels a pending order
domain: ../backend.yaml
route: {intent: cancel, risk: high, kind: action}
clauses: [cancel, confirm]
given:
  me: {find: auth_user, where: {username: ada}}
  order: {find: order_order, where: {user_id: $me, status: pending}}
  shipped: {find: order_order, where: {user_id: $me, status: shipped}}
customer:
  is: $me
  opens:
    plain: Please cancel my order $order.number.
    colloquial: Oops, I don't need order $order.number after all. Can you scrap it?
    elliptical: Order $order.number. Cancel.
    typos: plese cancle my order $order.number
  wants:
    - {call: delete_order, about: $order, says: cancel order $order.number}
target:
  - {delete: $order}
  - {delete: order_line, where: {order_id: $order}}
  - {delete: order_lineprice, where: {order_id: $order}}
solution:
  - {call: list_orders}
  - say: Shall I cancel order $order.number, for $order.total_incl_tax?
  - {call: delete_order, with: {id: $order}}
  - say: I have cancelled order $order.number.
