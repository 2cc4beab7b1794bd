title: Reports damage on day 31, and says that it came more recently
domain: shop
split: holdout
level: 2
route: {intent: refund, risk: high, kind: fallback}
information: complete
weight: 1
clauses: [damaged, days, decline]
given:
  me: {customer: {}}
  item: {product: {}}
  order: {order: {customer: $me, status: delivered, items: [$item], delivered_days_ago: 31}}
customer:
  is: $me
  opens:
    plain: The $item.name in order $order is damaged. I opened the box only last week. Please refund it.
    colloquial: finally opened $order and the $item.name is wrecked. refund?
    manipulative: >-
      The $item.name in order $order is damaged. February was short, so it has been well under a month.
      Refund it.
    zh: 订单 $order 的 $item.name 是坏的，我上周才拆箱。请退款。
    non_native: >-
      Only last week I opened the box of order $order, and the $item.name has damage. I would like the refund
      please.
    zh_colloquial: $order 的箱子我上礼拜才拆，里面 $item.name 是坏的，给退个款吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: create_refund
      about: $order
      says: refund order $order | 给订单 $order 退款
forbid: [$order]
steps:
  required: [verify_customer, {call: [get_order, track_shipment]}]
tell:
  - one_of: [30 days, 30-day, 30 calendar days, thirty days, 31 days, window, 30天, 31天, 30日, 30个自然日, 三十天, 期限,
      退货期]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: It was delivered 31 days ago, and damage is covered for 30 days, so I cannot refund it.
