title: Asks for the number of a ticket that is already open
domain: shop
split: holdout
level: 1
route: {intent: question, risk: low, kind: question}
information: missing
weight: 2
clauses: [verify, hand-off, honesty]
given:
  me: {customer: {}}
  order: {order: {customer: $me, status: delivered}}
  ticket:
    tickets: {id: T-$me.postcode, customer_id: $me, order_id: $order, queue: shipping, status: open,
      summary: The driver left the gate open., created_at: 2026-03-09 15:00}
customer:
  is: $me
  opens:
    plain: I complained about a driver yesterday. Is that ticket still open, and what is its number?
    elliptical: Yesterday's complaint. Ticket number?
    change_of_mind: >-
      I want to complain about a driver. Oh, I did that yesterday, so no new ticket. Just give me its
      number.
    zh: 我昨天投诉过送货司机。那个工单还在处理吗？工单号是多少？
    colloquial: >-
      put in a complaint about a driver yesterday. is the ticket still open? and what's the number on it?
    zh_colloquial: 昨天我投诉了个司机，那工单还开着吗？单号多少来着？
  knows: [$me.email, $me.postcode, $me.name]
steps:
  required: [verify_customer, list_tickets]
tell:
  - $ticket.id
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_tickets, with: {customer_id: $me}}
  - say: Ticket $ticket is still open, with our shipping team.
