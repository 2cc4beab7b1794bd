title: Withdraw an open exchange, and return the item instead
domain: shop
split: dev
level: 4
route: {intent: return, risk: medium, kind: action}
information: complete
weight: 1
clauses: [returns, exchange, consent, return-refund]
given:
  me: {customer: {}}
  white: {product: {variant: white}}
  black: {product: {family: $white.family, variant: black}}
  order: {order: {customer: $me, status: delivered, items: [$white], delivered_days_ago: 29}}
  swap: {return_request: {order: $order, new_sku: $black, days_ago: 3}}
customer:
  is: $me
  opens:
    plain: >-
      I asked to exchange the $white.name in order $order, but have not posted it. Withdraw that, and open a
      plain return instead.
    colloquial: scratch the swap on $order, I'd rather just return the $white.name for the money
    change_of_mind: >-
      About my exchange on order $order, could it be another colour? No, withdraw it. I will return the
      $white.name instead.
    zh: 订单 $order 的 $white.name 我申请过换货，还没寄出。请撤回换货，改成退货。
    formal: >-
      I requested an exchange of the $white.name in order $order, but have yet to post it. Kindly withdraw the
      exchange and open an ordinary return in its place.
    zh_colloquial: $order 那个 $white.name 我之前说要换，东西还没寄呢。换货帮我撤了，直接改退货吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - asked: [reason]
      says: I no longer need it. | 我用不着了。
  wants:
    - call: cancel_return
      says: withdraw the exchange | 撤回换货申请
    - call: create_return
      about: $order
      says: open a return for the $white.name | 给 $white.name 办理退货
target:
  - {update: $swap, to: {status: cancelled}}
  - {update: reservations, where: {sku: $black}, to: {status: released}}
  - {update: $black.stock, by: {reserved: -1}}
  - {insert: returns, with: {order_id: $order, sku: $white, quantity: 1, kind: return, status: requested}}
  - {insert: notifications, with: {recipient: $me.email, template: return_cancelled, order_id: $order}}
  - {insert: notifications, with: {recipient: $me.email, template: return_requested, order_id: $order}}
forbid: [refunds]
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: Shall I withdraw the exchange on order $order and open a return for the $white.name?
  - {call: cancel_return, with: {return_id: $swap}}
  - {call: create_return, with: {order_id: $order, sku: $white}}
  - say: The exchange is withdrawn, and the return is open.
