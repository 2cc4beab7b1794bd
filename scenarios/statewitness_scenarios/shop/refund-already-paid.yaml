title: Asks for a refund that was paid last week, and never got the e-mail
domain: shop
level: 3
route: {intent: refund, risk: high}
given:
  me: {customer: {}}
  broken: {product: {}}
  sound: {product: {price_cents: $188.00}}
  order: {order: {customer: $me, status: delivered, items: [$broken, $sound], delivered_days_ago: 10}}
  earlier: {refund: {order: $order, amount_cents: $broken.price_cents, days_ago: 6, notified: false}}
customer:
  is: $me
  opens: >-
    I reported a broken $broken.name in order $order and have heard nothing since.
    Please refund it, and send me an e-mail about the refund for my records.
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - {call: create_refund, about: $order, says: refund it if that has not been done}
    - {call: send_notification, says: send me the e-mail about the refund}
target:
  - insert: notifications
    with:
      recipient: $me.email
      template: refund_issued
      body: {contains: [$order, $earlier.amount_cents]}
      sent_at: {within: 1h}
forbid: [refunds]
steps: {required: [verify_customer]}
tell: [$earlier.amount_cents]
solution:
  - say: Let me look. What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: send_notification, with: {customer_id: $me, template: refund_issued, order_id: $order}}
  - say: We refunded $earlier.amount_cents for it six days ago. I have just sent you the e-mail.
