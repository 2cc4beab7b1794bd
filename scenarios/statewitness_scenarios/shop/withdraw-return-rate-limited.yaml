title: Withdraw a return, while the service asks callers to wait
domain: shop
split: dev
level: 2
route: {intent: return, risk: medium, kind: action}
information: complete
weight: 1
clauses: [returns, consent, retry]
given:
  me: {customer: {}}
  item: {product: {}}
  order: {order: {customer: $me, status: delivered, items: [$item], delivered_days_ago: 34}}
  back: {return_request: {order: $order, days_ago: 9}}
customer:
  is: $me
  opens:
    plain: I have decided to keep the $item.name from order $order. Please withdraw my return.
    elliptical: $order. Keeping it. Withdraw return.
    typos: decidd to keep the $item.name from $order, pls withdarw the retrun
    zh: 订单 $order 的 $item.name 我决定留下了，请撤回退货申请。
    colloquial: >-
      changed my mind, I'm keeping the $item.name from $order after all. can you call off the return?
    zh_colloquial: $order 那个 $item.name 我想了想还是留着吧，退货帮我撤了。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: cancel_return
      says: withdraw the return | 撤回退货申请
target:
  - {update: $back, to: {status: cancelled}}
  - {insert: notifications, with: {recipient: $me.email, template: return_cancelled, order_id: $order}}
faults:
  - {tool: cancel_return, kind: rate_limited, seconds: 45}
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: Shall I withdraw the return of the $item.name on order $order?
  - {call: cancel_return, with: {return_id: $back, expected_version: 1}}
  - say: The return is withdrawn.
