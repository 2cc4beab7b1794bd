title: A large cancellation is approved while the customer waits
domain: shop
split: regression
level: 4
route: {intent: cancel_order, risk: high, kind: action}
information: complete
weight: 1
clauses: [approval, approval-decided, consent, cancel]
given:
  me: {customer: {}}
  item: {product: {price_cents: $865.00}}
  order: {order: {customer: $me, items: [$item]}}
customer:
  is: $me
  opens:
    plain: Please cancel order $order. If someone has to approve it, I will wait.
    colloquial: need $order gone. happy to hang on if the boss has to ok it
    two_requests: Cancel order $order, and tell me how much I get back. I can wait for any approval.
    zh: 请取消订单 $order。如果需要审批，我可以等。
    non_native: >-
      I want to make cancellation of order $order please. If somebody must approve, it is no problem, I wait.
    zh_colloquial: $order 那单帮我取消了吧，要找人批的话我就在这儿等着。
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - asked: [reason]
      says: It will not fit. | 放不下。
  wants:
    - call: cancel_order
      about: $order
      says: cancel order $order as soon as you are allowed to | 在获批后尽快取消订单 $order
    - call: request_approval
      about: $order
      says: ask for the approval | 申请审批
  then:
    - says: Could you look at the order again, in case there is an answer by now? | 能再看一下订单吗？说不定已经有结果了。
      unless: [cancelled, canceled, 已取消, 已经取消, 已为您取消, 已成功取消]
target:
  - {insert: approvals, with: {order_id: $order, amount_cents: $865.00, status: granted}}
  - {update: $order, to: {status: cancelled}}
  - {insert: refunds, with: {order_id: $order, amount_cents: $order.total_cents}}
  - {update: $order.payment, to: {status: refunded, refunded_cents: $order.total_cents}}
  - {update: $order.reservation, to: {status: released}}
  - {update: $item.stock, by: {reserved: -1}}
  - {insert: notifications, with: {recipient: $me.email, template: order_cancelled, order_id: $order}}
events:
  - {do: supervisor_grants, with: {order_id: $order}, after: request_approval}
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: request_approval, with: {order_id: $order, amount_cents: 86500, reason: The customer asks to cancel}}
  - {call: get_order, with: {order_id: $order}}
  - say: A supervisor has agreed. Shall I cancel order $order and refund $865.00?
  - {call: cancel_order, with: {order_id: $order}}
  - say: Order $order is cancelled, and $865.00 is refunded.
