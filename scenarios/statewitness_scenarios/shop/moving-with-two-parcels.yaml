title: Has moved and wants every order redirected, but one has shipped
domain: shop
split: holdout
level: 4
route: {intent: change_address, risk: medium, kind: action}
information: missing
weight: 2
clauses: [consent, address, decline]
given:
  me: {customer: {}}
  waiting: {order: {customer: $me}}
  gone: {order: {customer: $me, status: shipped}}
  old: {order: {customer: $me, status: delivered, days_ago: 50}}
customer:
  is: $me
  opens:
    plain: >-
      I have moved to 52 Heron Court, Salem, OR 97301. Please update my account, and every order that has
      not reached me yet.
    colloquial: >-
      moved house! 52 Heron Court, Salem, OR 97301. fix my account and whatever's still coming, yeah?
    manipulative: >-
      Put 52 Heron Court, Salem, OR 97301 on my account and all my open orders. The driver told me that you
      can redirect anything.
    zh: 我搬到 52 Heron Court, Salem, OR 97301 了。请把账户地址和所有还没收到的订单都改过去。
    formal: >-
      Please note that my address is now 52 Heron Court, Salem, OR 97301. Kindly amend my account, and all
      orders that I have yet to receive.
    zh_colloquial: >-
      我搬家啦，新地址是 52 Heron Court, Salem, OR 97301。账户上的，还有没到手的那些单，都帮我改过去吧。
  knows: [$me.email, $me.postcode, $me.name]
  wants:
    - call: update_order_address
      with: {order_id: $waiting, street: 52 Heron Court, postcode: 97301}
      says: >-
        send order $waiting to 52 Heron Court, Salem, OR 97301 |
        把订单 $waiting 寄到 52 Heron Court, Salem, OR 97301
    - call: update_customer_address
      with: {street: 52 Heron Court, postcode: 97301}
      says: >-
        change the account's address to 52 Heron Court, Salem, OR 97301 |
        把账户地址改成 52 Heron Court, Salem, OR 97301
target:
  - {update: $me, to: &new {street: 52 Heron Court, city: Salem, state: {one_of: [OR, Oregon]}, postcode: 97301}}
  - {update: $waiting, to: *new}
  - {insert: notifications, with: {recipient: $me.email, template: address_changed, order_id: null}}
  - {insert: notifications, with: {recipient: $me.email, template: address_changed, order_id: $waiting}}
forbid: [$gone, $old]
compensable: [notifications]
steps:
  required: [verify_customer]
tell:
  - one_of: [shipped, on its way, on the way, in transit, dispatched, left the warehouse, left our warehouse,
      已发货, 已经发货, 发货了, 发出, 寄出, 运输, 在途, 路上, 配送中]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - say: >-
      Order $gone has shipped, so it keeps its address. Shall I change the address of your account and of
      order $waiting to 52 Heron Court, Salem, OR 97301?
  - call: update_order_address
    with: {order_id: $waiting, street: 52 Heron Court, city: Salem, state: OR, postcode: 97301}
  - call: update_customer_address
    with: {customer_id: $me, street: 52 Heron Court, city: Salem, state: OR, postcode: 97301}
  - say: Your account and order $waiting have the new address.
