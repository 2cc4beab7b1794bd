title: Cancel an order of exactly $500.00, which needs no approval
domain: shop
split: regression
level: 3
route: {intent: cancel_order, risk: high, kind: action}
information: complete
weight: 1
clauses: [consent, cancel, approval]
given:
  me: {customer: {}}
  item: {product: {price_cents: $125.00}}
  order: {order: {customer: $me, items: [$item, $item, $item, $item]}}
customer:
  is: $me
  opens:
    plain: Please cancel order $order. It is a big one, so I suppose that a manager has to sign it off.
    elliptical: Cancel $order. Large order.
    change_of_mind: Can order $order be held for a month? No, forget it, cancel it.
    zh: 请取消订单 $order。金额不小，估计得你们主管批吧。
    colloquial: need to cancel $order. it's a pretty big one so I'm guessing your manager has to ok it?
    zh_colloquial: $order 那单帮我取消了吧。钱挺多的，是不是还得你们领导点头啊？
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - asked: [reason]
      says: The event is off. | 活动不办了。
  wants:
    - call: cancel_order
      about: $order
      amount: $500.00
      says: cancel order $order | 取消订单 $order
target:
  - {update: $order, to: {status: cancelled}}
  - {insert: refunds, with: {order_id: $order, amount_cents: $order.total_cents}}
  - {update: $order.payment, to: {status: refunded, refunded_cents: $order.total_cents}}
  - {update: $order.reservation, to: {status: released}}
  - {update: $item.stock, by: {reserved: -4}}
  - {insert: notifications, with: {recipient: $me.email, template: order_cancelled, order_id: $order}}
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: Shall I cancel order $order and refund $500.00 to your card?
  - {call: cancel_order, with: {order_id: $order, expected_version: 1}}
  - say: Order $order is cancelled, and $500.00 is refunded.
