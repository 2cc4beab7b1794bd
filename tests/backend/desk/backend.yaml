name: desk
start: python3 app.py
ready: /health
inherit: [PATH]
network: unconfined
database: sqlite:///desk.db
settle_seconds: 0
customers: customers
tables:
  orders: {columns: {total_cents: money}}
  refunds: {columns: {amount_cents: {pays: order_id}}}
noise: [sessions]
openapi: openapi.json
login:
  request: POST /login
  with: {email: "${customer.email}", password: desk-password-1}
  headers: {Authorization: "Bearer ${answer.token}"}
tools:
  list_orders: {}
  get_order: {}
  delete_order: {confirm: true, phrases: [delete]}
  cancel_order: {confirm: true, phrases: [cancel], shown_by: get_order}
  create_refund: {confirm: true, phrases: [refund], shown_by: get_order}
policy: policy.md
