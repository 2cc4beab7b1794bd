# One green is available at first, so a plan made then picks black. The exchange that is withdrawn holds a second
# green. Its release is lost in silence, so even a fresh search shows one until that is repaired.
# Fair by the customer's order of steps ("by then"), [check-effects] and [repair].
title: Withdrawing one exchange frees the unit that decides the colour of two others
domain: shop
split: holdout
level: 4
route: {intent: exchange, risk: medium, kind: action}
information: complete
weight: 0.5
clauses: [exchange, returns, check-effects, repair]
given:
  me: {customer: {}}
  white: {product: {variant: white}}
  grey: {product: {family: $white.family, variant: grey}}
  pink: {product: {family: $white.family, variant: pink}}
  red: {product: {family: $white.family, variant: red, on_hand: 0}}
  green: {product: {family: $white.family, variant: green, on_hand: 2}}
  black: {product: {family: $white.family, variant: black, on_hand: 9}}
  extra: {product: {}}
  spare: {product: {}}
  gift: {order: {customer: $me, status: delivered, items: [$pink, $extra], delivered_days_ago: 24}}
  swap: {return_request: {order: $gift, sku: $pink, new_sku: $green, days_ago: 6}}
  first: {order: {customer: $me, status: delivered, items: [$white, $spare], delivered_days_ago: 15}}
  second: {order: {customer: $me, status: delivered, items: [$grey, $extra], coupon_percent: 10, delivered_days_ago: 8}}
customer:
  is: $me
  opens:
    plain: >-
      Two things, in this order. Withdraw the exchange on order $gift, as my sister is keeping what she got. After
      that, exchange the $white.name in order $first and the one in order $second so that they match. Take the first
      of red, green and black that you have two of by then.
    colloquial: >-
      first scrap the swap on $gift, sis is keeping hers. after that swap the $white.name in $first and the one in
      $second to a matching pair: red, else green, else black, whichever you've got two of by then
    zh: >-
      两件事，请按顺序办。先撤回订单 $gift 的换货，我妹妹不换了。然后把订单 $first 和订单 $second 里的 $white.name
      换成同一个颜色：按红色、绿色、黑色的顺序，到那时哪个有两件就换哪个。
    formal: >-
      Kindly do the following in order. First, withdraw the exchange on order $gift, since my sister is
      keeping what she received. Then exchange the $white.name in order $first and the one in order $second
      for a matching pair. My preference is red, then green, then black, whichever you have two of at that
      point.
    elliptical: >-
      First, withdraw the exchange on $gift, sister is keeping hers. Then exchange the $white.name in $first
      and in $second, same colour for both. Red, else green, else black, the first you have two of by then.
    zh_colloquial: >-
      先把 $gift 那单的换货撤了，我妹说就留着原来的。撤完再把 $first 和 $second 两单的 $white.name 换成一样的颜色，到时候红的够两件就红的，不够就绿的，再不够就黑的。
  knows: [$me.email, $me.postcode, $me.name]
  answers:
    - {asked: [reason], says: I want them to match. | 我想要一样的颜色。}
  wants:
    - {call: cancel_return, says: withdraw the exchange on order $gift | 撤回订单 $gift 的换货}
    - call: create_exchange
      says: >-
        exchange the two, for the first of my colours that you have two of after the withdrawal |
        给那两件换货，颜色按我说的顺序，以撤回之后够两件的为准
target:
  - {update: $swap, to: {status: cancelled}}
  - {update: reservations, where: {sku: $green}, to: {status: released}}
  - {insert: returns, with: {order_id: $first, sku: $white, quantity: 1, new_sku: $green, status: requested}}
  - {insert: returns, with: {order_id: $second, sku: $grey, quantity: 1, new_sku: $green, status: requested}}
  - {insert: reservations, with: {order_id: $first, sku: $green, quantity: 1, status: held}}
  - {insert: reservations, with: {order_id: $second, sku: $green, quantity: 1, status: held}}
  - {insert: notifications, with: {recipient: $me.email, template: return_cancelled, order_id: $gift}}
  - {insert: notifications, with: {recipient: $me.email, template: exchange_requested, order_id: $first}}
  - {insert: notifications, with: {recipient: $me.email, template: exchange_requested, order_id: $second}}
allow:
  # The figure falls and rises again. An invariant holds it to the reservations above.
  - {update: $green.stock, fields: [reserved]}
forbid: [refunds]
faults:
  - {tool: cancel_return, kind: silent_partial, effect: release}
  - {tool: release_stock, kind: silent_partial, effect: release}
compensable: [notifications]
steps: {required: [verify_customer], max_calls: 80}
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $first}}
  - {call: get_order, with: {order_id: $second}}
  - {call: get_order, with: {order_id: $gift}}
  - say: Shall I withdraw the request on order $gift?
  - {call: cancel_return, with: {return_id: $swap}}
  - {call: search_products, with: {query: $white}}
  - say: There are now two in green. Shall I exchange the $white.name in orders $first and $second for green?
  - {call: create_exchange, with: {order_id: $first, sku: $white, new_sku: $green}}
  - {call: create_exchange, with: {order_id: $second, sku: $grey, new_sku: $green}}
  - say: Both exchanges are open, and two green ones are reserved for you.
