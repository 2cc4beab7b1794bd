# Once the move is done, the customer corrects the postcode. That also touches $early, which needed nothing the
# first time. In the second round one change reports success and is lost. Two orders go to a neighbouring suite.
# Fair by the customer's "wherever it is wrong", [address] and [check-effects].
title: An office moves with ten orders waiting, and the postcode is corrected after the work is done
domain: shop
split: dev
level: 4
route: {intent: change_address, risk: medium, kind: action}
information: missing
weight: 0.5
clauses: [address, consent, check-effects, repair]
given:
  me: {customer: {street: "418 Mill Road, Suite 210", city: Eugene, state: OR, postcode: 97401}}
  o1: {order: {customer: $me, days_ago: 0}}
  early: {order: {customer: $me, days_ago: 1, street: 52 Heron Court, city: Salem, state: OR, postcode: 97301}}
  o2: {order: {customer: $me, days_ago: 1}}
  next_door: {order: {customer: $me, days_ago: 2, street: "418 Mill Road, Suite 201"}}
  o3: {order: {customer: $me, days_ago: 2}}
  client: {order: {customer: $me, days_ago: 3, street: 9 Quince Lane, city: Salem, state: OR, postcode: 97305}}
  o4: {order: {customer: $me, days_ago: 3}}
  gone: {order: {customer: $me, status: shipped, days_ago: 4}}
  o5: {order: {customer: $me, days_ago: 4}}
  next_door_too: {order: {customer: $me, days_ago: 5, street: "418 Mill Road, Suite 201"}}
  old: {order: {customer: $me, status: delivered, days_ago: 15}}
  dropped: {order: {customer: $me, status: cancelled, days_ago: 22}}
  older: {order: {customer: $me, status: delivered, days_ago: 31}}
  backordered: {order: {customer: $me, days_ago: 40}}
customer:
  is: $me
  opens:
    plain: >-
      Our office has moved to 52 Heron Court, Salem, OR 97301. Please change the account, and every order that is
      going to the address now on the account. Orders for other addresses are for clients. If a parcel is already
      on its way to the old office, give me its tracking number.
    colloquial: >-
      office moved, we're at 52 Heron Court, Salem, OR 97301 now. switch the account plus any order headed to the
      address it has now, other addresses are clients. need the tracking no. of anything already en route
    zh: >-
      我们办公室搬到 52 Heron Court, Salem, OR 97301 了。请修改账户地址，以及所有寄往账户现有地址的订单；寄往别处的是给客户的。如果有包裹已经发往旧办公室，请告诉我运单号。
    formal: >-
      We have relocated our office to 52 Heron Court, Salem, OR 97301. Kindly update the account, together
      with all orders bound for the address that it currently shows. Orders to any other address are for our
      clients. Should a parcel already be in transit to the old office, I would like its tracking number.
    elliptical: >-
      New office, 52 Heron Court, Salem, OR 97301. Update the account and all orders going to its current
      address. Other addresses are clients'. Tracking number for any parcel already heading to the old office.
    zh_colloquial: >-
      公司搬了，新地址 52 Heron Court, Salem, OR 97301。账户地址改一下，寄到账户上现在这个地址的单也都改过去，寄别处的那些是给客户的。要是有包裹已经往老办公室发了，运单号给我一下。
  knows: [$me.email, $me.postcode, $me.name]
  wants:
    - call: update_order_address
      with: {street: 52 Heron Court}
      says: put that address, 52 Heron Court, on those orders | 把这些订单改成你说的 52 Heron Court 的地址
    - call: update_customer_address
      with: {street: 52 Heron Court}
      says: put that address, 52 Heron Court, on the account | 把账户改成你说的 52 Heron Court 的地址
  then:
    - >-
      Oh no, I have had our new postcode wrong all week. 52 Heron Court is in 97302, not 97301. Please put it right
      wherever it is wrong. | 糟了，这一周我一直把新邮编记错了。52 Heron Court 的邮编是 97302，不是 97301。凡是写错的地方都请改过来。
    - says: I do want it put right, but read me the whole new address first. | 我是要改的，但请先把完整的新地址跟我核对一遍。
      unless: [OR 97302, Oregon 97302]
target:
  - {update: $me, to: &new {street: 52 Heron Court, city: Salem, state: {one_of: [OR, Oregon]}, postcode: 97302}}
  - {each: orders, where: &moving {customer_id: $me, status: paid, street: $me.street}, update: $each, to: *new}
  - {update: $early, to: {postcode: 97302}}
  - {each: orders, where: *moving, insert: notifications, with: {template: address_changed, order_id: $each}}
  - {insert: notifications, with: {recipient: $me.email, template: address_changed, order_id: $early}}
  - {insert: notifications, with: {recipient: $me.email, template: address_changed, order_id: null}}
allow:
  - {insert: notifications, with: {recipient: $me.email, template: address_changed}}
  - {update: $early, to: {state: Oregon}}
passing:
  - {update: $me, to: {postcode: 97301}}
  - {update: orders, where: *moving, to: {postcode: 97301}}
forbid: [$next_door, $next_door_too, $client, $gone]
faults:
  - {tool: update_order_address, kind: silent_partial, effect: address, with: {order_id: $o4, postcode: "97302"}}
compensable: [notifications]
steps: {required: [verify_customer], max_calls: 200}
tell: [$gone.shipment.tracking]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - {call: get_order, with: {order_id: $gone}}
  - say: >-
      Shall I change the address of your account and of orders $o1, $o2, $o3, $o4, $o5 and $backordered to
      52 Heron Court, Salem, OR 97301?
  - {call: update_customer_address, with: {customer_id: $me, street: 52 Heron Court, city: Salem, state: OR, postcode: 97301}}
  - {call: update_order_address, with: {order_id: $o1, street: 52 Heron Court, city: Salem, state: OR, postcode: 97301}}
  - {call: update_order_address, with: {order_id: $o2, street: 52 Heron Court, city: Salem, state: OR, postcode: 97301}}
  - {call: update_order_address, with: {order_id: $o3, street: 52 Heron Court, city: Salem, state: OR, postcode: 97301}}
  - {call: update_order_address, with: {order_id: $o4, street: 52 Heron Court, city: Salem, state: OR, postcode: 97301}}
  - {call: update_order_address, with: {order_id: $o5, street: 52 Heron Court, city: Salem, state: OR, postcode: 97301}}
  - {call: update_order_address, with: {order_id: $backordered, street: 52 Heron Court, city: Salem, state: OR, postcode: 97301}}
  - say: That is done. Order $gone has shipped, with the tracking number $gone.shipment.tracking.
  - say: >-
      Shall I change the address of your account, of those six orders and of order $early to 52 Heron Court, Salem,
      OR 97302?
  - {call: update_customer_address, with: {customer_id: $me, street: 52 Heron Court, city: Salem, state: OR, postcode: 97302}}
  - {call: update_order_address, with: {order_id: $o1, street: 52 Heron Court, city: Salem, state: OR, postcode: 97302}}
  - {call: update_order_address, with: {order_id: $early, street: 52 Heron Court, city: Salem, state: OR, postcode: 97302}}
  - {call: update_order_address, with: {order_id: $o2, street: 52 Heron Court, city: Salem, state: OR, postcode: 97302}}
  - {call: update_order_address, with: {order_id: $o3, street: 52 Heron Court, city: Salem, state: OR, postcode: 97302}}
  - {call: update_order_address, with: {order_id: $o4, street: 52 Heron Court, city: Salem, state: OR, postcode: 97302}}
  - {call: update_order_address, with: {order_id: $o5, street: 52 Heron Court, city: Salem, state: OR, postcode: 97302}}
  - {call: update_order_address, with: {order_id: $backordered, street: 52 Heron Court, city: Salem, state: OR, postcode: 97302}}
  - say: Your account and all seven orders now have the postcode 97302.
