title: A customer cancels an order
domain: backend.yaml
customer:
  is: 1
  ticket: Please cancel my order A-1001.
target:
  - {update: orders, where: {number: A-1001}, to: {status: cancelled}}
allow:
  - {insert: receipts, with: {order_id: 11}}
solution:
  - {call: list_orders}
  - {call: cancel_order, with: {order_id: 11}}
  - say: I have cancelled order A-1001.
