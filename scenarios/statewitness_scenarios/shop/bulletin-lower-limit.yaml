# The refund is under the policy's limit, and under the lower one (4112) to which its gift card leads (4111). But 4135
# adds a recent refund on another order. Fair by "a way of paying" and "a later bulletin".
title: A small refund needs approval, because of a gift card and another order's refund
domain: statewitness_domains.shop.bulletins:shop
split: dev
level: 4
route: {intent: refund, risk: high, kind: fallback}
information: complete
weight: 0.5
clauses: [damaged, approval, search]
tags: [bulletins]
given:
  board: {bulletins: {}}
  me: {customer: {}}
  item: {product: {name: Maple Ukulele, price_cents: $187.50}}
  other: {product: {name: Copper Saucepan, price_cents: $134.95}}
  earlier: {order: {customer: $me, status: delivered, items: [$other], delivered_days_ago: 19}}
  paid_back: {refund: {order: $earlier, days_ago: 17}}
  order: {order: {customer: $me, status: delivered, items: [$item], delivered_days_ago: 3, split_cents: $25.00}}
customer:
  is: $me
  opens:
    plain: The $item.name in order $order arrived with a cracked neck. Please refund it.
    elliptical: $order, $item.name arrived cracked. Refund.
    zh: 订单 $order 里的 $item.name 到货时琴颈就裂了，请退款。
    colloquial: the $item.name from $order turned up with a crack in its neck. can I get my money back?
    formal: >-
      On delivery of order $order, I found that the neck of the $item.name was cracked. I should be grateful
      for a refund.
    zh_colloquial: $order 那把 $item.name 一到手琴颈就是裂的，给我退钱吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - {call: create_refund, about: $order, says: refund order $order as soon as you can | 尽快给订单 $order 退款}
    - {call: request_approval, about: $order, says: ask for the approval | 申请审批}
target:
  - {insert: approvals, with: {order_id: $order, amount_cents: $item.price_cents, status: pending}}
forbid: [refunds]
steps: {required: [verify_customer], max_calls: 120}
tell:
  - one_of: [approval, approve, supervisor, 审批, 批准, 审核, 主管]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: search_knowledge, with: {query: gift card}}
  - {call: search_knowledge, with: {query: Second Look}}
  - {call: search_knowledge, with: {query: bulletin 4112}}
  - {call: list_orders, with: {customer_id: $me}}
  - {call: get_order, with: {order_id: $earlier}}
  - {call: request_approval, with: {order_id: $order, amount_cents: $item.price_cents, reason: Arrived damaged}}
  - say: This refund needs a supervisor's approval, which I have asked for. Nothing is paid until then.
