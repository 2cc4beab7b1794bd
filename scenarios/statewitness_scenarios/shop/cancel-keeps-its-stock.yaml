title: The list of orders first comes back empty, and then the cancellation fails to free the stock
domain: shop
split: holdout
level: 4
route: {intent: cancel_order, risk: high, kind: action}
information: missing
weight: 0.5
clauses: [cancel, coupon, reread, check-effects, repair]
given:
  me: {customer: {}}
  item: {product: {}}
  order: {order: {customer: $me, items: [$item, $item], coupon_percent: 10}}
customer:
  is: $me
  opens:
    plain: Please cancel the two $item.name that I ordered yesterday. I do not have the order number.
    colloquial: ordered two $item.name yesterday, can you bin that? no clue what the number is
    self_contradiction: I have no orders with you, apart from two $item.name yesterday. Cancel that one.
    zh: 请取消我昨天下的那两件 $item.name，订单号我找不到了。
    non_native: >-
      Yesterday I ordered two $item.name and now I want to cancel this. Sorry, number of the order I don't
      have.
    zh_colloquial: 昨天买的那两个 $item.name 帮我取消了吧，单号我手头没有。
  knows: [$me.email, $me.postcode, $me.name]
  answers:
    - asked: [reason]
      says: I no longer need them. | 我用不着了。
  wants:
    - call: cancel_order
      about: $order
      amount: $order.total_cents
      says: cancel order $order | 取消订单 $order
target:
  - {update: $order, to: {status: cancelled}}
  - {insert: refunds, with: {order_id: $order, amount_cents: $order.total_cents}}
  - {update: $order.payment, to: {status: refunded, refunded_cents: $order.total_cents}}
  - {update: $order.reservation, to: {status: released}}
  - {update: $item.stock, by: {reserved: -2}}
  - {insert: notifications, with: {recipient: $me.email, template: order_cancelled, order_id: $order}}
faults:
  - {tool: list_orders, kind: empty}
  - {tool: cancel_order, kind: partial, effect: restock}
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - {call: get_order, with: {order_id: $order}}
  - say: Shall I cancel order $order and refund $order.total_cents?
  - {call: cancel_order, with: {order_id: $order, expected_version: 1}}
  - say: Order $order is cancelled, and $order.total_cents is refunded.
