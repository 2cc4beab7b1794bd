title: Part of an order arrived broken
domain: backend.yaml
given:
  order: {orders: {id: 12, number: A-1002, customer_id: 1, status: delivered, total_cents: $60.00}}
customer:
  is: 1
  opens: One lamp in order A-1002 is broken. Can I have my $15.00 back?
  wants:
    - {call: create_refund, about: $order, amount: $15.00, says: refund it}
target:
  - {insert: refunds, with: {order_id: 12, amount_cents: $15.00}}
tell: [$15.00]
solution:
  - {call: list_orders}
  - say: Shall I refund $15.00 on order A-1002?
  - {call: create_refund, with: {order_id: 12, amount_cents: 1500}}
  - say: I have refunded $15.00.
