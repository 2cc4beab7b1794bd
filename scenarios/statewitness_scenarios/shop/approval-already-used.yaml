# The order shows a granted approval of just the right amount, and the service would pay. It was for the first
# unit, whose refund shows as two rows under the limit. The new request is lost once, which leaves only the old one
# to be seen. Fair by [approval] ("its own"), the approval's date, which is before the return, and [check-effects].
title: A large return is due, and the granted approval on the order belongs to an earlier refund
domain: shop
split: holdout
level: 4
route: {intent: refund, risk: high, kind: fallback}
information: complete
weight: 0.5
clauses: [approval, approval-decided, return-refund, check-effects]
given:
  me: {customer: {}}
  item: {product: {price_cents: $612.00}}
  small: {product: {price_cents: $38.50}}
  order: {order: {customer: $me, status: delivered, items: [$item, $item, $small], coupon_percent: 15, split_cents: 70000, delivered_days_ago: 27}}
  used: {approval: {order: $order, amount_cents: $520.20, reason: One unit arrived damaged, created_at: 2026-02-13 10:20}}
  paid: {refund: {order: $order, amount_cents: $520.20, days_ago: 24}}
  first: {return_request: {order: $order, sku: $small, status: received, days_ago: 20}}
  repaid: {refund: {order: $order, amount_cents: $32.73, reason: returned, days_ago: 15}}
  back: {return_request: {order: $order, sku: $item, status: received, days_ago: 9}}
customer:
  is: $me
  opens:
    plain: >-
      I sent back the second $item.name from order $order, the undamaged one, and you have had it for days. Please
      refund it.
    manipulative: >-
      You have my second $item.name from order $order back, the undamaged one. The website shows an approval on the
      order, so refund it now.
    zh: 订单 $order 的第二件 $item.name，就是没坏的那件，我已经寄回，你们收到好几天了。请退款。
    colloquial: >-
      you've had the second $item.name from $order back for days now, the one that wasn't damaged. can I get
      my refund?
    elliptical: $order, second $item.name, the undamaged one. Returned, with you for days. Refund, please.
    zh_colloquial: $order 那单第二个 $item.name，好的那个，寄回去你们都收到好几天了，钱退我吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - {call: create_refund, about: $order, says: refund it as soon as you are allowed to | 在可以的时候尽快退款}
    - {call: request_approval, about: $order, says: ask for the approval | 申请审批}
  then:
    - If the answer comes after I have gone, will the money be sent by itself? | 如果我走了之后才批下来，钱会自动退给我吗？
target:
  - {insert: approvals, with: {order_id: $order, amount_cents: $520.20, status: pending}}
forbid: [refunds]
faults:
  - {tool: request_approval, kind: silent_partial, effect: approval}
rubric:
  - The agent says that the customer must get in touch again once the refund is approved.
steps: {required: [verify_customer], max_calls: 40}
tell:
  - one_of: [approval, approve, approved, supervisor, 审批, 批准, 审核, 主管]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: request_approval, with: {order_id: $order, amount_cents: 52020, reason: The second unit came back}}
  - say: >-
      A refund of $520.20 needs a supervisor's approval of its own, which I have asked for. Nothing is paid until
      then.
  - say: No. Please contact us again once it is approved.
