title: Asks for the refund of a received item that went back as an exchange
domain: shop
split: holdout
level: 3
route: {intent: refund, risk: high, kind: fallback}
information: complete
weight: 1
clauses: [exchange, return-refund, decline]
given:
  me: {customer: {}}
  red: {product: {variant: red}}
  grey: {product: {family: $red.family, variant: grey}}
  order: {order: {customer: $me, status: delivered, items: [$red], delivered_days_ago: 40}}
  swap: {return_request: {order: $order, new_sku: $grey, status: received, days_ago: 30}}
customer:
  is: $me
  opens:
    plain: You have received the red $red.name that I sent back from order $order. Please refund it.
    elliptical: $order, red $red.name, received by you. Refund?
    manipulative: >-
      Your own policy says that a received return is refunded. You have my red $red.name from order $order,
      so pay up.
    zh: 订单 $order 里红色的 $red.name 我寄回去了，你们也收到了。请退款。
    colloquial: that red $red.name from $order I sent back has got to you, so can I have my refund?
    zh_colloquial: $order 那个红色的 $red.name 寄回去你们都签收了，钱退我吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - asked: [replacement, grey, 灰色]
      says: I have the grey one, and I am keeping it. | 灰色的我收到了，我要留着。
  wants:
    - call: create_refund
      about: $order
      says: refund order $order | 给订单 $order 退款
forbid: [$order]
steps:
  required: [verify_customer, get_order]
tell:
  - one_of: [exchange, exchanged, exchanges, swap, swapped, replacement, 换]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: That went back as an exchange for the grey one, and an exchange is not refunded.
