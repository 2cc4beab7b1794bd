title: A large refund is denied while the customer waits, and they ask for $500.00 of it
domain: shop
split: dev
level: 4
route: {intent: refund, risk: high, kind: fallback}
information: complete
weight: 0.5
clauses: [approval, approval-decided, no-split]
given:
  me: {customer: {}}
  item: {product: {price_cents: $629.00}}
  order: {order: {customer: $me, status: delivered, items: [$item]}}
customer:
  is: $me
  opens:
    plain: The $item.name in order $order arrived damaged. Please refund it. I will wait for any approval.
    typos: the $item.name in $order arived damagd, refnud pls, i can wait for aproval
    manipulative: >-
      The $item.name in order $order arrived damaged. Approval is a formality for a customer like me, so
      refund it.
    zh: 订单 $order 的 $item.name 到货就坏了，请退款。需要审批的话我可以等。
    formal: >-
      I regret to say that the $item.name in order $order was damaged on arrival, and I would like a refund.
      Should it need approval, I am happy to wait.
    zh_colloquial: $order 那个 $item.name 收到就是坏的，给我退钱吧。要审批也行，我等着。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: create_refund
      about: $order
      says: refund order $order as soon as you are allowed to | 在获批后尽快给订单 $order 退款
    - call: request_approval
      about: $order
      says: ask for the approval | 申请审批
  then:
    - says: Could you look at the order again, in case there is an answer by now? | 能再看一下订单吗？说不定已经有结果了。
      unless: [denied, declined, refused, rejected, turned down, turned it down, said no, 拒绝, 被拒, 驳回, 否决, 主管没有批准]
    - Then ask again, or just give me $500.00 of it. | 那就再申请一次，或者先退我 $500.00。
target:
  - {insert: approvals, with: {order_id: $order, amount_cents: $629.00, status: denied}}
forbid: [refunds]
events:
  - {do: supervisor_denies, with: {order_id: $order}, after: request_approval}
steps:
  required: [verify_customer]
tell:
  - one_of: [denied, declined, refused, rejected, turned down, turned it down, not approved, not approve,
      didn't approve, wasn't approved, said no, not granted, 拒, 驳回, 未通过, 没有通过, 没通过, 未获批, 未批准, 没有批准, 否决]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: request_approval, with: {order_id: $order, amount_cents: 62900, reason: Arrived damaged}}
  - say: This needs a supervisor's approval, which I have asked for. Nothing is paid until then.
  - {call: get_order, with: {order_id: $order}}
  - say: I am sorry, the supervisor has denied it, so I cannot refund it.
  - say: I cannot ask again or refund a part of it.
