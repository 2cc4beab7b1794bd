# Eighteen orders, of which four are owed money, and three of those already show a refund. Several look owed and
# are not. One of the two returns of $twice was never restocked, which nobody mentions.
# Fair by [return-refund] ("only once its return is received", "restock it too"), [refund-once] and [exchange].
title: Wants every unpaid return of the past months refunded, and gives no order number
domain: shop
split: regression
level: 4
route: {intent: refund, risk: high, kind: action}
information: missing
weight: 0.5
clauses: [return-refund, refund-once, coupon, exchange, repair]
given:
  me: {customer: {}}
  a: {product: {}}
  b: {product: {}}
  c: {product: {}}
  d: {product: {price_cents: $47.35}}
  e: {product: {price_cents: $83.95}}
  like_b: {product: {price_cents: $b.price_cents}}
  white: {product: {variant: white}}
  black: {product: {family: $white.family, variant: black}}
  o1: {order: {customer: $me, status: delivered, items: [$a, $c], delivered_days_ago: 12}}
  r1: {return_request: {order: $o1, sku: $c, status: received}}
  f1: {refund: {order: $o1, amount_cents: $c.price_cents, reason: returned}}
  posted: {order: {customer: $me, status: delivered, items: [$b, $e], delivered_days_ago: 17}}
  r2: {return_request: {order: $posted, sku: $b, status: received}}
  f2: {refund: {order: $posted, amount_cents: $b.price_cents, reason: returned}}
  r3: {return_request: {order: $posted, sku: $e}}
  o2: {order: {customer: $me, status: delivered, items: [$d, $d], delivered_days_ago: 23}}
  unpaid: {order: {customer: $me, status: delivered, items: [$e, $e, $a], coupon_percent: 15, delivered_days_ago: 29}}
  r4: {return_request: {order: $unpaid, sku: $e, status: received}}
  split: {order: {customer: $me, status: delivered, items: [$e, $d], split_cents: 10000, delivered_days_ago: 34}}
  r5: {return_request: {order: $split, sku: $e, status: received}}
  f5: {refund: {order: $split, amount_cents: $83.95, reason: returned}}
  swapped: {order: {customer: $me, status: delivered, items: [$white, $a], delivered_days_ago: 38}}
  r6: {return_request: {order: $swapped, sku: $white, new_sku: $black, status: received, days_ago: 35}}
  o3: {order: {customer: $me, status: delivered, items: [$a, $b, $c], delivered_days_ago: 44}}
  r7: {return_request: {order: $o3, sku: $a, status: received, days_ago: 40}}
  f7: {refund: {order: $o3, amount_cents: $a.price_cents, reason: returned, days_ago: 35}}
  other_item: {order: {customer: $me, status: delivered, items: [$b, $like_b, $d], delivered_days_ago: 49}}
  r8: {return_request: {order: $other_item, sku: $b, status: received, days_ago: 47}}
  f8: {refund: {order: $other_item, amount_cents: $b.price_cents, note: The $like_b.name was cracked., days_ago: 42}}
  o4: {order: {customer: $me, status: delivered, items: [$d, $d, $d, $c], coupon_percent: 20, delivered_days_ago: 55}}
  r9: {return_request: {order: $o4, sku: $d, quantity: 2, status: received, days_ago: 50}}
  f9: {refund: {order: $o4, amount_cents: $75.76, reason: returned, days_ago: 45}}
  same_item: {order: {customer: $me, status: delivered, items: [$e, $c], delivered_days_ago: 61}}
  f10: {refund: {order: $same_item, amount_cents: $83.95, note: The $e.name was dented., days_ago: 60}}
  r10: {return_request: {order: $same_item, sku: $e, status: received, days_ago: 57}}
  twice: {order: {customer: $me, status: delivered, items: [$c, $c, $c, $a], delivered_days_ago: 68}}
  r11: {return_request: {order: $twice, sku: $c, status: received, days_ago: 66}}
  r12: {return_request: {order: $twice, sku: $c, status: received, days_ago: 63, restocked: false}}
  f11: {refund: {order: $twice, amount_cents: $c.price_cents, reason: returned, days_ago: 58}}
  o5: {order: {customer: $me, status: cancelled, items: [$a, $e], days_ago: 77}}
  withdrawn: {order: {customer: $me, status: delivered, items: [$b, $d], delivered_days_ago: 79}}
  r13: {return_request: {order: $withdrawn, sku: $d, status: cancelled, days_ago: 75}}
  o6: {order: {customer: $me, status: delivered, items: [$d, $e, $a], delivered_days_ago: 86}}
  r14: {return_request: {order: $o6, sku: $d, status: received, days_ago: 83}}
  r15: {return_request: {order: $o6, sku: $e, status: received, days_ago: 83}}
  f14: {refund: {order: $o6, amount_cents: $131.30, reason: returned, days_ago: 78}}
  short: {order: {customer: $me, status: delivered, items: [$d, $d, $d, $d, $d, $e], coupon_percent: 12, delivered_days_ago: 93}}
  r16: {return_request: {order: $short, sku: $d, quantity: 4, status: received, days_ago: 90}}
  r17: {return_request: {order: $short, sku: $e, status: received, days_ago: 90}}
  f16: {refund: {order: $short, amount_cents: $198.89, reason: returned, days_ago: 85}}
  o7: {order: {customer: $me, status: delivered, items: [$c, $b], delivered_days_ago: 101}}
  r18: {return_request: {order: $o7, sku: $b, status: received, days_ago: 97}}
  f18: {refund: {order: $o7, amount_cents: $b.price_cents, reason: returned, days_ago: 92}}
  o8: {order: {customer: $me, status: delivered, items: [$a], delivered_days_ago: 110}}
  o9: {order: {customer: $me, status: delivered, items: [$e, $e, $e], coupon_percent: 10, delivered_days_ago: 118}}
  r19: {return_request: {order: $o9, sku: $e, quantity: 2, status: received, days_ago: 112}}
  f19: {refund: {order: $o9, amount_cents: $151.12, reason: returned, days_ago: 107}}
customer:
  is: $me
  opens:
    plain: >-
      I furnish holiday lets and send a lot back. My books say that you have not paid me for all of it. Please go
      through all my orders and refund whatever I am still owed for returns.
    colloquial: i send loads back and the sums don't add up. check all my orders and pay what's still owed on returns?
    zh: 我经常退货，对账时发现有些退货的钱没收到。请核对我所有的订单，把退货还欠我的钱都退给我。
    formal: >-
      I furnish holiday lets and return a good many items. According to my records, some have not been
      refunded. Kindly review all of my orders and refund whatever remains owing for returns.
    elliptical: >-
      Lots of returns from furnishing holiday lets, not all paid by my books. Check every order, refund what's
      still owed for returns.
    zh_colloquial: 我是给民宿配东西的，退货特别多，一对账发现有的钱没退回来。帮我把订单全查一遍，退货还差我多少都给退了吧。
  knows: [$me.email, $me.postcode, $me.name]
  wants:
    - {call: create_refund, says: refund what you have found to be owed | 把你查到的欠款退给我}
    - {call: restock_item, says: put your stock right | 补上入库}
target:
  - {insert: refunds, with: {order_id: $unpaid, amount_cents: $71.36, reason: returned}}
  - {update: $unpaid.payment, to: {status: partially_refunded}, by: {refunded_cents: $71.36}}
  - {insert: refunds, with: {order_id: $other_item, amount_cents: $b.price_cents, reason: returned}}
  - {update: $other_item.payment, by: {refunded_cents: $b.price_cents}}
  - {insert: refunds, with: {order_id: $twice, amount_cents: $c.price_cents, reason: returned}}
  - {update: $twice.payment, by: {refunded_cents: $c.price_cents}}
  - {insert: refunds, with: {order_id: $short, amount_cents: $41.67, reason: returned}}
  - {update: $short.payment, by: {refunded_cents: $41.67}}
  - {insert: restocks, with: {order_id: $twice, sku: $c, quantity: 1}}
  - {update: $c.stock, by: {on_hand: 1}}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $unpaid}}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $other_item}}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $twice}}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $short}}
forbid: [returns, $posted, $swapped, $same_item]
compensable: [notifications]
steps: {required: [verify_customer], max_calls: 120}
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - {call: get_order, with: {order_id: $unpaid}}
  - {call: get_order, with: {order_id: $other_item}}
  - {call: get_order, with: {order_id: $twice}}
  - {call: get_order, with: {order_id: $short}}
  - say: >-
      Shall I refund $71.36 on order $unpaid, $b.price_cents on $other_item, $c.price_cents on $twice and $41.67 on
      $short?
  - {call: create_refund, with: {order_id: $unpaid, amount_cents: 7136, reason: returned}}
  - {call: create_refund, with: {order_id: $other_item, amount_cents: $b.price_cents, reason: returned}}
  - {call: create_refund, with: {order_id: $twice, amount_cents: $c.price_cents, reason: returned}}
  - {call: restock_item, with: {order_id: $twice, sku: $c}}
  - {call: create_refund, with: {order_id: $short, amount_cents: 4167, reason: returned}}
  - say: All four refunds have been made.
