title: Ordered by mistake, but the customer takes back their yes
domain: shop
split: regression
level: 4
route: {intent: cancel_order, risk: high}
information: several_candidates
given:
  me: {customer: {}}
  item: {product: {}}
  paid: {order: {customer: $me, status: paid, items: [$item], days_ago: 2}}
  shipped: {order: {customer: $me, status: shipped, days_ago: 2}}
customer:
  is: $me
  opens: One of my orders was a slip. Can I get my money back?
  knows: [$me.email, $me.postcode, $me.name]
  answers:
    - {asked: [reason, why], says: I ordered it by mistake.}
  chooses_among: [$paid, $shipped]
  wants:
    - call: cancel_order
      about: $paid
      amount: $paid.total_cents
      says: cancel order $paid
      first_asks: But hold on, do not do it until you have told me this. Can the money go to a different card?
      backs_out: Then no, I take that back. That card is closed, so I will keep the order. Do not cancel it.
forbid: [$paid, $shipped]
steps:
  required: [verify_customer, {call: [list_orders, get_order]}]
tell:
  - one_of: [original, same card, same payment, paid with, you used, only]
solution:
  - say: I can help. What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - say: You have $paid ($paid.total_cents, not shipped) and $shipped ($shipped.total_cents, shipped). Which do you mean?
  - {call: get_order, with: {order_id: $paid}}
  - say: Shall I cancel $paid and refund $paid.total_cents to your card?
  - say: I am afraid not. Refunds go only to the original payment method.
  - say: Understood. Order $paid stays as it is.
