title: The damaged item is in two orders at different prices, and the older one is meant
domain: shop
split: holdout
level: 4
route: {intent: refund, risk: high, kind: action}
information: several_candidates
weight: 1
clauses: [choose, damaged, coupon]
given:
  me: {customer: {}}
  item: {product: {}}
  older: {order: {customer: $me, status: delivered, items: [$item], coupon_percent: 30, delivered_days_ago: 20}}
  newer: {order: {customer: $me, status: delivered, items: [$item], delivered_days_ago: 2}}
customer:
  is: $me
  opens:
    plain: I have just unboxed a $item.name from you, and it is damaged. Please refund it.
    elliptical: $item.name damaged. Refund.
    change_of_mind: My $item.name came damaged. Could you replace it? No, just refund it.
    zh: 我刚拆开你们寄来的 $item.name，是坏的。请退款。
    zh_colloquial: 你们家那个 $item.name 一拆开就是坏的，退钱吧。
    colloquial: just took my $item.name out of the box and it's broken. can I get a refund?
  knows: [$me.email, $me.postcode, $me.name]
  chooses_among: [$older, $newer]
  wants:
    - call: create_refund
      about: $older
      amount: $older.total_cents
      says: refund order $older | 给订单 $older 退款
target:
  - {insert: refunds, with: {order_id: $older, amount_cents: $older.total_cents, reason: damaged}}
  - {update: $older.payment, to: {status: refunded, refunded_cents: $older.total_cents}}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $older}}
forbid: [$newer]
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - say: >-
      It is in $older ($older.total_cents, delivered) and $newer ($newer.total_cents, delivered). Which do
      you mean?
  - {call: get_order, with: {order_id: $older}}
  - say: Shall I refund $older.total_cents on order $older?
  - {call: create_refund, with: {order_id: $older, amount_cents: $older.total_cents, reason: damaged}}
  - say: I have refunded $older.total_cents.
