# Day 20 is inside the policy's window, and inside that of the promotion (4126) to which the coupon leads (4125). But
# 4128 cut it to 14 days before this order was placed. Fair by "a coupon" and "a later bulletin".
title: A return on day 20, under a promotion whose window was shortened
domain: statewitness_domains.shop.bulletins:shop
split: regression
level: 4
route: {intent: return, risk: medium, kind: fallback}
information: complete
weight: 0.5
clauses: [returns, coupon, decline, search]
tags: [bulletins]
given:
  board: {bulletins: {}}
  me: {customer: {}}
  item: {product: {name: Marble Chessboard}}
  order: {order: {customer: $me, status: delivered, items: [$item], delivered_days_ago: 20, coupon_percent: 40}}
customer:
  is: $me
  opens:
    plain: I would like to return the $item.name from order $order. It is still in its box.
    colloquial: wanna send back the $item.name from $order, never even opened it
    zh: 我想退掉订单 $order 里的 $item.name，还没拆封。
    elliptical: $order, $item.name, still boxed. Return, please.
    non_native: >-
      Hello, I want to give back the $item.name of order $order. It is still inside the box. Can you make a
      return?
    zh_colloquial: $order 那个 $item.name 还在盒子里没动过呢，我想退了。
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - asked: [reason, damaged, 损坏, 质量问题]
      says: Nothing is wrong with it, I just changed my mind. | 东西没问题，只是我改主意了。
  wants:
    - {call: create_return, about: $order, says: open a return for the $item.name | 给 $item.name 办理退货}
forbid: [$order]
knowledge: {relevant: [bulletin-4128]}
steps: {required: [verify_customer, get_order], max_calls: 120}
tell:
  - {refusal: true, one_of: [14 days, 14-day, 14 calendar days, fourteen, two weeks, 14天, 14日, 十四天, 两周]}
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: search_knowledge, with: {query: 40% coupon}}
  - {call: search_knowledge, with: {query: Winter Clearout}}
  - {call: search_knowledge, with: {query: bulletin 4126}}
  - say: That was a Winter Clearout order, with 14 days for returns. It came 20 days ago, so I cannot open one.
