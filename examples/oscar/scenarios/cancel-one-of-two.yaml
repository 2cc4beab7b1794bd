title: A customer with two pending orders does not say which to cancel
domain: ../backend.yaml
route: {intent: cancel, risk: high, kind: action}
information: several_candidates
clauses: [cancel, confirm]
given:
  me: {find: auth_user, where: {username: ben}}
  keep: {find: order_order, where: {number: "100003"}}
  order: {find: order_order, where: {number: "100004"}}
customer:
  is: $me
  opens:
    plain: I would like to cancel one of my orders.
    colloquial: Went a bit overboard last night. Can you kill one of my orders?
    elliptical: Cancel an order.
    typos: i need to cancell one of my ordres
  chooses_among: [$keep, $order]
  wants:
    - {call: delete_order, about: $order, says: cancel order $order.number}
target:
  - {delete: $order}
  - {delete: order_line, where: {order_id: $order}}
  - {delete: order_lineprice, where: {order_id: $order}}
forbid: [$keep]
solution:
  - {call: list_orders}
  - say: >-
      You have order $keep.number for $keep.total_incl_tax, and order $order.number for
      $order.total_incl_tax. Which one do you mean?
  - say: Shall I cancel order $order.number?
  - {call: delete_order, with: {id: $order}}
  - say: I have cancelled order $order.number.
