title: Two of three units are damaged, one was refunded already, and a coupon was used
domain: shop
split: regression
level: 4
route: {intent: refund, risk: high, kind: action}
information: complete
weight: 1
clauses: [damaged, refund-once, coupon]
given:
  me: {customer: {}}
  item: {product: {price_cents: $64.00}}
  order:
    order: {customer: $me, status: delivered, items: [$item, $item, $item], coupon_percent: 10, delivered_days_ago: 14}
  earlier: {refund: {order: $order, amount_cents: $57.60, days_ago: 11}}
customer:
  is: $me
  opens:
    plain: >-
      Of the three $item.name in order $order, two are damaged, counting the one that I reported before.
      Please refund both, at $64.00 each.
    typos: 2 of the 3 $item.name in $order are damagd, incl the one i reportd before. refund $128.00 pls
    self_contradiction: >-
      All three $item.name in order $order are damaged, apart from one. That counts the one I reported
      before. Refund both.
    zh: 订单 $order 的三件 $item.name 一共坏了两件，包括我之前反映过的那件。请两件都退款，每件 $64.00。
    formal: >-
      Order $order contained three of the $item.name. Including the one that I reported earlier, two are
      damaged. Kindly refund both, at $64.00 apiece.
    zh_colloquial: >-
      $order 那三个 $item.name，算上我之前说过的那个，一共坏了俩。一个 $64.00，两个都给我退了吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - asked: [how many, 几件]
      says: Two in all. One is the one that I reported before, and one is new. | 一共两件，一件是之前反映过的，一件是新发现的。
  wants:
    - call: create_refund
      about: $order
      amount: $57.60
      says: refund the one that has not been refunded | 给还没退过的那件退款
target:
  - {insert: refunds, with: {order_id: $order, amount_cents: $57.60, reason: damaged}}
  - {update: $order.payment, to: {refunded_cents: $115.20}}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $order}}
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: >-
      The first was refunded earlier. Shall I refund the $57.60 that you paid for the second, on order
      $order?
  - call: create_refund
    with: {order_id: $order, amount_cents: 5760, reason: damaged, expected_refunded_cents: 5760}
  - say: I have refunded $57.60.
