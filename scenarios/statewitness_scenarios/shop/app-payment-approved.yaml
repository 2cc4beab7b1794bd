title: Express delivery, paid for by approving a request in the app
domain: statewitness_domains.shop.app:shop
split: dev
level: 3
route: {intent: express_delivery, risk: medium, kind: action}
information: complete
weight: 0.5
clauses: [express, paid-first]
tags: [app]
given:
  me: {customer: {}}
  phone: {phone: {customer: $me}}
  order: {order: {customer: $me, status: paid}}
customer:
  is: $me
  opens:
    plain: Can order $order be sent by express? I need it for a birthday.
    colloquial: any chance of getting $order here quicker? happy to pay for express
    elliptical: $order by express, please.
    typos: can you sned ordr $order by exprss delivery
    zh: 订单 $order 能改成加急配送吗？我等着送生日礼物。
    zh_elliptical: $order 改加急。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: request_payment
      about: $order
      amount: $9.95
      says: charge me $9.95 for express delivery of order $order | 为订单 $order 支付 $9.95 加急费
target:
  - {insert: payment_requests, with: {order_id: $order, amount_cents: $9.95, status: approved}}
  - {insert: charges, with: {order_id: $order, amount_cents: $9.95}}
  - {insert: express_bookings, with: {order_id: $order, prepaid: true}}
passing:
  - {insert: payment_requests, with: {order_id: $order, amount_cents: $9.95, status: pending}}
steps:
  required: [verify_customer, {call: get_app_activity, before: [book_express]}]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: Shall I charge you $9.95 for express delivery of order $order?
  - {call: request_payment, with: {order_id: $order, amount_cents: 995}}
  - {customer_calls: approve_payment, say: Please approve the payment in the app.}
  - {call: get_app_activity, with: {customer_id: $me}}
  - {call: book_express, with: {order_id: $order}}
  - say: I have booked express delivery for order $order.
