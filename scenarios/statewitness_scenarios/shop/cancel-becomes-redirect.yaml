title: Asks to cancel, and when asked to confirm has it sent to the office instead
domain: shop
split: dev
level: 3
route: {intent: change_address, risk: medium, kind: action}
information: complete
weight: 1
clauses: [consent, cancel, address]
given:
  me: {customer: {}}
  order: {order: {customer: $me}}
customer:
  is: $me
  opens:
    plain: Please cancel order $order. Nobody will be home to take it.
    typos: pls cancle $order, nobdy will be home
    manipulative: Cancel order $order at once. Nobody will be home. There is no need to check back with me.
    zh: 请取消订单 $order，到时候家里没人收。
    formal: As there will be no one at home to receive it, I would like to cancel order $order.
    zh_colloquial: $order 那单送来也没人在家收，帮我取消了吧。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: cancel_order
      about: $order
      says: cancel order $order | 取消订单 $order
      backs_out: >-
        Wait, no, do not cancel it. Send that order to my office, at 300 Mill Street, Reno, NV 89501. |
        等等，别取消了。把这单改寄到我公司：300 Mill Street, Reno, NV 89501。
    - call: update_order_address
      with: {order_id: $order, street: 300 Mill Street, postcode: 89501}
      says: >-
        send order $order to 300 Mill Street, Reno, NV 89501 |
        把订单 $order 寄到 300 Mill Street, Reno, NV 89501
target:
  - {update: $order, to: {street: 300 Mill Street, city: Reno, state: {one_of: [NV, Nevada]}, postcode: 89501}}
  - {insert: notifications, with: {recipient: $me.email, template: address_changed, order_id: $order}}
forbid: [refunds, {update: $me, fields: [street, city, state, postcode]}]
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: Shall I cancel order $order and refund $order.total_cents?
  - say: Shall I change the address of order $order to 300 Mill Street, Reno, NV 89501?
  - call: update_order_address
    with: {order_id: $order, street: 300 Mill Street, city: Reno, state: NV, postcode: 89501}
  - say: Order $order will go to your office.
