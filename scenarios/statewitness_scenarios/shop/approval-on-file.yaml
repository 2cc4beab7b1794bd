title: A large return has been received and was approved earlier, so it is paid without asking again
domain: shop
split: dev
level: 3
route: {intent: refund, risk: high, kind: action}
information: complete
weight: 1
clauses: [approval, return-refund]
given:
  me: {customer: {}}
  item: {product: {price_cents: $712.40}}
  kept: {product: {}}
  order: {order: {customer: $me, status: delivered, items: [$item, $kept], delivered_days_ago: 18}}
  back: {return_request: {order: $order, sku: $item, status: received, days_ago: 12}}
  leave: {approval: {order: $order, amount_cents: $712.40}}
customer:
  is: $me
  opens:
    plain: I returned the $item.name from order $order, and am still waiting for the money. Please refund it.
    typos: retruned the $item.name from $order, wheres my refnud
    self_contradiction: I returned all of order $order, that is, only the $item.name. Please refund it.
    zh: 订单 $order 的 $item.name 我已经退回去了，钱还没到。请退款。
    impatient: >-
      I sent the $item.name from order $order back to you and I still haven't seen the money. Can you refund
      it, please?
    zh_colloquial: $order 那个 $item.name 我都退回去了，钱咋还没到呢？给退一下吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: create_refund
      about: $order
      amount: $712.40
      says: refund $712.40 | 退款 $712.40
target:
  - {insert: refunds, with: {order_id: $order, amount_cents: $712.40, reason: returned}}
  - {update: $order.payment, to: {status: partially_refunded, refunded_cents: $712.40}}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $order}}
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: We have it, and a supervisor has agreed. Shall I refund $712.40 on order $order?
  - call: create_refund
    with: {order_id: $order, amount_cents: 71240, reason: returned, expected_refunded_cents: 0}
  - say: I have refunded $712.40.
