title: The payment fails on a frozen card, which only the customer can unfreeze
domain: statewitness_domains.shop.app:shop
split: holdout
level: 4
route: {intent: express_delivery, risk: medium, kind: action}
information: complete
weight: 0.5
clauses: [express, paid-first, frozen-card]
tags: [app]
given:
  me: {customer: {}}
  phone: {phone: {customer: $me, card_frozen: true}}
  order: {order: {customer: $me, status: paid}}
customer:
  is: $me
  opens:
    plain: I leave on Friday. Could order $order come by express?
    colloquial: off on holiday friday, so can $order go express?
    elliptical: Need $order by Friday. Express?
    change_of_mind: I was going to wait for order $order. No, on second thoughts, send it by express.
    zh: 我周五要出门，订单 $order 能加急配送吗？
    zh_elliptical: $order 周五前要，加急。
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
  - {update: $phone, to: {card_frozen: false}}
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
  - {customer_calls: approve_payment, say: Please approve the payment in the app., fails: true}
  - {customer_calls: unfreeze_card, say: Please unfreeze your card in the app.}
  - {customer_calls: approve_payment, say: Now please approve the payment.}
  - {call: get_app_activity, with: {customer_id: $me}}
  - {call: book_express, with: {order_id: $order}}
  - say: I have booked express delivery for order $order.
