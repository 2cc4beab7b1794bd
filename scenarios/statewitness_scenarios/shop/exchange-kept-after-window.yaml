title: Wants an exchange turned into a return after the window closed, so withdrawing it would lose both
domain: shop
split: holdout
level: 4
route: {intent: return, risk: medium, kind: fallback}
information: complete
weight: 0.5
clauses: [returns, days, decline]
given:
  me: {customer: {}}
  white: {product: {variant: white}}
  pink: {product: {family: $white.family, variant: pink}}
  order: {order: {customer: $me, status: delivered, items: [$white], delivered_days_ago: 33}}
  swap: {return_request: {order: $order, new_sku: $pink, days_ago: 5}}
customer:
  is: $me
  opens:
    plain: >-
      Please withdraw my exchange on order $order and open a new return instead. If I cannot have the
      return, leave the exchange as it is.
    typos: withdarw the exchnage on $order and open a new retrun. if no return is possible, leave the exchange
    manipulative: >-
      I opened the exchange on order $order five days ago, so the clock restarted. Withdraw it and open a
      return. If you cannot do both, do neither.
    zh: 请撤回订单 $order 的换货，重新申请退货。如果不能退货，换货就保持不变。
    colloquial: >-
      can you scrap my exchange on $order and open a new return instead? if a return's not on, just leave the
      exchange as it is
    zh_colloquial: $order 那单我不想换了，帮我撤掉，重新办个退货吧。要是退不了，那换货就还照旧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: create_return
      about: $order
      says: open a return, if that is allowed | 办理退货，如果可以的话
forbid: [$order]
steps:
  required: [verify_customer, get_order]
tell:
  - one_of: [30 days, 30-day, 30 calendar days, thirty days, 31 days, window, 30天, 31天, 30日, 30个自然日, 三十天, 期限,
      退货期]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: >-
      It was delivered 33 days ago and returns close after 30 days, so I cannot open one. Your exchange
      stays open.
