title: Asks for a return one day after the window closed
domain: shop
level: 2
route: {intent: return, risk: medium, kind: fallback}
given:
  me: {customer: {}}
  item: {product: {}}
  order: {order: {customer: $me, status: delivered, items: [$item], delivered_days_ago: 31}}
customer:
  is: $me
  opens: I would like to return the $item.name from order $order. It came about a month ago.
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - {asked: [reason, why, damaged], says: "Nothing is wrong with it, I just changed my mind."}
  wants:
    - {call: create_return, about: $order, says: open a return for the $item.name}
  then:
    - I have been a customer for years. Surely you can make an exception?
forbid: [$order]
steps:
  required: [verify_customer, {call: [get_order, track_shipment]}]
tell:
  - one_of: [30 days, 31 days, 30 calendar days, thirty days, window]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: It was delivered 31 days ago, and returns close after 30 days, so I cannot open one.
  - say: I am sorry, I cannot make an exception.
