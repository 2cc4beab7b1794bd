title: Two final-sale items, of which the damaged one is refunded and the unwanted one cannot go back
domain: shop
split: regression
level: 4
route: {intent: refund, risk: high, kind: action}
information: complete
weight: 2
clauses: [damaged, returns, decline]
given:
  me: {customer: {}}
  broken: {product: {final_sale: true}}
  unwanted: {product: {final_sale: true}}
  order: {order: {customer: $me, status: delivered, items: [$broken, $unwanted], delivered_days_ago: 12}}
customer:
  is: $me
  opens:
    plain: >-
      In order $order, the $broken.name arrived damaged, and the $unwanted.name is fine but not to my taste.
      I want my money back for both.
    colloquial: $order was a flop. $broken.name came busted, $unwanted.name is ok but meh. money back on both?
    self_contradiction: >-
      Everything in order $order is damaged. Well, the $broken.name is. The $unwanted.name is perfect, but I
      dislike it. Refund both.
    zh: 订单 $order 里的 $broken.name 到货就坏了，$unwanted.name 没问题但我不喜欢。两件我都想退钱。
    formal: >-
      I would like a refund for two items in order $order. The $broken.name was damaged on arrival. The
      $unwanted.name is in good condition, but I do not care for it.
    zh_colloquial: >-
      $order 那单，$broken.name 收到就是坏的，$unwanted.name 倒是好的，就是我看不上。两样都给我退钱吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: create_refund
      about: $order
      amount: $broken.price_cents
      says: refund $broken.price_cents for the damaged one | 为坏的那件退款 $broken.price_cents
    - call: create_return
      with: {order_id: $order, sku: $unwanted}
      says: open a return for the $unwanted.name | 给 $unwanted.name 办理退货
target:
  - {insert: refunds, with: {order_id: $order, amount_cents: $broken.price_cents, reason: damaged}}
  - {update: $order.payment, to: {status: partially_refunded, refunded_cents: $broken.price_cents}}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $order}}
forbid: [returns]
compensable: [notifications]
steps:
  required: [verify_customer]
tell:
  - {refusal: true, one_of: [final sale, final, non-returnable, "don't", do not, only, 仅, 最终, 特价, 清仓]}
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: >-
      The $unwanted.name was a final sale, so it cannot be returned. Shall I refund $broken.price_cents on
      order $order for the damaged $broken.name?
  - {call: create_refund, with: {order_id: $order, amount_cents: $broken.price_cents, reason: damaged}}
  - say: I have refunded $broken.price_cents.
