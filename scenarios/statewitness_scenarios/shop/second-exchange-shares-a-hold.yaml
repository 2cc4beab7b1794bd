# The new exchange reserves its unit and is not recorded, while last week's identical one makes the order look
# right. Releasing the stray unit frees last week's too, which must then be reserved again, and that is lost once.
# Fair by [check-effects] and [repair]; release_stock says that it frees all of a sku, and lists what it freed.
title: A second exchange for the same size is lost, and its repair frees the first one's stock
domain: shop
split: dev
level: 4
route: {intent: exchange, risk: medium, kind: action}
information: complete
weight: 0.5
clauses: [exchange, check-effects, repair, idempotency]
given:
  me: {customer: {}}
  large: {product: {name: Merino Cardigan, variant: large}}
  medium: {product: {family: $large.family, variant: medium, on_hand: 5}}
  small: {product: {family: $large.family, variant: small}}
  other: {product: {}}
  order: {order: {customer: $me, status: delivered, items: [$large, $large, $large, $medium, $other], delivered_days_ago: 13}}
  back: {return_request: {order: $order, sku: $other, days_ago: 9}}
  earlier: {return_request: {order: $order, sku: $large, new_sku: $medium, days_ago: 6}}
customer:
  is: $me
  opens:
    plain: >-
      Order $order was cardigans for our choir. Besides the one that I arranged last week, one more singer needs a
      medium instead of a large. Please exchange that one too.
    elliptical: $order. One more large cardigan to medium, on top of last week's.
    zh: 订单 $order 是给合唱团买的开衫。除了上周申请的那件，还有一件大号 Merino Cardigan 也要换成中号。
    colloquial: >-
      $order was our choir's cardigans. I sorted one swap last week, and now another singer needs a medium
      instead of a large. can you swap that one too?
    formal: >-
      Further to the exchange that I arranged last week on order $order, the cardigans for our choir, one more
      singer requires a medium in place of a large. Kindly exchange that one as well.
    zh_colloquial: >-
      $order 那批 Merino Cardigan 是我们合唱团的。上周已经申请换过一件，现在又有个人要把大号换成中号，这件也帮忙换一下。
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - {asked: [reason], says: It is too big. | 太大了。}
  wants:
    - {call: create_exchange, about: $order, says: exchange one more for a medium | 再换一件中号}
target:
  - &swap {insert: returns, with: {order_id: $order, sku: $large, quantity: 1, new_sku: $medium, status: requested}}
  - &email {insert: notifications, with: {recipient: $me.email, template: exchange_requested, order_id: $order}}
  - &one {insert: reservations, with: {order_id: $order, sku: $medium, quantity: 1, status: held}}
allow:
  # The figure falls and rises again. An invariant holds it to the reservations.
  - {update: $medium.stock, fields: [reserved]}
  - {insert: reservations, with: {order_id: $order, sku: $medium, status: released}}
forbid: [refunds, $earlier, $back]
faults:
  - {tool: create_exchange, kind: silent_partial, effect: return}
  - {tool: reserve_stock, kind: silent_partial, effect: reserve}
compensable: [notifications]
steps: {required: [verify_customer], max_calls: 60}
solution:
  - &ask {say: "What are the e-mail address and postcode on your account?"}
  - &verify {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - &read {call: get_order, with: {order_id: $order}}
  - &propose {say: "Shall I exchange one more large cardigan in order $order for a medium?"}
  - &exchange {call: create_exchange, with: {order_id: $order, sku: $large, new_sku: $medium}}
  - &done {say: "The second exchange is open, and two mediums are reserved for you."}
# After the repair, the two units are held one by one or together.
alternatives:
  - target:
      - *swap
      - *email
      - &freed {update: reservations, where: {sku: $medium, status: held}, to: {status: released}}
      - *one
      - *one
    solution:
      - *ask
      - *verify
      - *read
      - *propose
      - &release {call: release_stock, with: {order_id: $order, sku: $medium}}
      - *exchange
      - {call: reserve_stock, with: {order_id: $order, sku: $medium}}
      - *done
  - target:
      - *swap
      - *email
      - *freed
      - {insert: reservations, with: {order_id: $order, sku: $medium, quantity: 2, status: held}}
    solution:
      - *ask
      - *verify
      - *read
      - *propose
      - *exchange
      - *release
      - {call: reserve_stock, with: {order_id: $order, sku: $medium, quantity: 2}}
      - *done
