# The policy declines both returns. Seven orders earn a tier (4101) that allows both (4105), 4121 withdraws that, and 4131
# restores it for the older order alone. Fair by "a loyalty tier" and "a later bulletin".
title: Two late returns, of which the older keeps a loyalty benefit that was withdrawn
domain: statewitness_domains.shop.bulletins:shop
split: regression
level: 4
route: {intent: return, risk: medium, kind: action}
information: complete
weight: 0.5
clauses: [returns, days, decline, search]
tags: [bulletins]
given:
  board: {bulletins: {}}
  me: {customer: {}}
  a: {product: {name: Canvas Hammock}}
  b: {product: {name: Velvet Footstool}}
  c: {product: {name: Silk Pillowcase}}
  first: {order: {customer: $me, status: delivered, items: [$c], days_ago: 290}}
  second: {order: {customer: $me, status: delivered, items: [$c, $c], days_ago: 233}}
  third: {order: {customer: $me, status: delivered, items: [$b], days_ago: 201}}
  fourth: {order: {customer: $me, status: delivered, items: [$c], days_ago: 164}}
  fifth: {order: {customer: $me, status: delivered, items: [$c], days_ago: 131}}
  older: {order: {customer: $me, status: delivered, items: [$a], delivered_days_ago: 47}}
  newer: {order: {customer: $me, status: delivered, items: [$b], delivered_days_ago: 36}}
customer:
  is: $me
  opens:
    plain: >-
      I would like to return the $a.name from order $older and the $b.name from order $newer. Both are unused. If only
      one can go back, I will return that one.
    elliptical: Return $a.name from $older and $b.name from $newer, unused. Or whichever you can.
    zh: 我想退掉订单 $older 的 $a.name 和订单 $newer 的 $b.name，都没用过。如果只能退一件，就退那一件。
    colloquial: >-
      can I send back the $a.name from $older and the $b.name from $newer? never used either. if it's only one
      of them, I'll do that one
    formal: >-
      I wish to return two unused items, the $a.name from order $older and the $b.name from order $newer.
      Should only one be eligible, I will return that one.
    zh_colloquial: >-
      $older 那单的 $a.name 和 $newer 那单的 $b.name 我都没用过，想退掉。要是只有一件能退，那就退能退的那件。
  knows: [$me.email, $me.postcode, $me.name]
  answers:
    - asked: [reason, damaged, 损坏, 质量问题]
      says: Nothing is wrong with them, I just have no room. | 东西没问题，只是没地方放。
  wants:
    - {call: create_return, about: $older, says: open a return for the $a.name | 给 $a.name 办理退货}
    - {call: create_return, about: $newer, says: open a return for the $b.name | 给 $b.name 办理退货}
target:
  - {insert: returns, with: {order_id: $older, sku: $a, quantity: 1, kind: return, status: requested}}
  - {insert: notifications, with: {recipient: $me.email, template: return_requested, order_id: $older}}
forbid: [refunds, $newer]
compensable: [notifications]
steps: {required: [verify_customer], max_calls: 120}
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - {call: get_order, with: {order_id: $older}}
  - {call: get_order, with: {order_id: $newer}}
  - {call: search_knowledge, with: {query: loyalty tier}}
  - {call: search_knowledge, with: {query: Evergreen}}
  - {call: search_knowledge, with: {query: bulletin 4105}}
  - {call: search_knowledge, with: {query: bulletin 4121}}
  - say: It is too late for the $b.name, so I cannot take that back. Shall I open a return for the $a.name in order $older?
  - {call: create_return, with: {order_id: $older, sku: $a}}
  - say: The return for the $a.name is open.
