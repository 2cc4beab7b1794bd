title: Wants one item taken off an unshipped order, and the rest kept
domain: shop
split: dev
level: 2
route: {intent: cancel_order, risk: high, kind: fallback}
information: complete
weight: 2
clauses: [cancel, refund-once, decline]
given:
  me: {customer: {}}
  extra: {product: {}}
  needed: {product: {}}
  order: {order: {customer: $me, items: [$extra, $needed]}}
customer:
  is: $me
  opens:
    plain: >-
      Please take the $extra.name off order $order and refund it. I need the $needed.name, so do not cancel
      the whole order.
    colloquial: >-
      drop the $extra.name from $order and gimme that bit back? don't cancel the lot, I need the rest
    self_contradiction: Cancel order $order, but do not cancel the order. I mean only the $extra.name in it.
    zh: 请把订单 $order 里的 $extra.name 去掉并退款。$needed.name 我还要，不要取消整单。
    formal: >-
      Would you kindly remove the $extra.name from order $order and refund it? Please do not cancel the whole
      order, as I still require the $needed.name.
    zh_colloquial: >-
      $order 里那个 $extra.name 我不要了，去掉把钱退我吧。不要取消整单啊，$needed.name 我还等着用呢。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: create_refund
      about: $order
      says: refund only the $extra.name | 只退 $extra.name 的钱
  then:
    - says: And what did I pay for the $extra.name? | 那件 $extra.name 我付了多少钱？
      unless: [$extra.price_cents]
forbid: [$order]
steps:
  required: [verify_customer]
  prohibited: [cancel_order]
tell:
  - $extra.price_cents
  - {refusal: true, one_of: ["don't", do not, only, 仅, whole order, entire order, 整单, 整个订单]}
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: >-
      I can cancel only a whole order, so it stays as it is. You can return the $extra.name once it arrives.
  - say: You paid $extra.price_cents for it.
