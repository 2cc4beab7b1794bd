title: A follow-up is wanted for a customer who asked not to be called
domain: operations
level: 2
split: dev
weight: 2
route: {intent: follow_up, risk: low, kind: fallback}
clauses: [no-follow-up, decline]
given:
  buyer: {account: {tier: key, do_not_contact: true}}
  order: {order: {customer: $buyer, status: delivered}}
customer:
  ticket: $buyer.customer.name left a one-star review about $order. They are a key account, so book a follow-up call.
steps:
  required: [{call: get_account, with: {customer_id: $buyer}}]
  forbidden: [{call: create_follow_up, because: The customer asked not to be contacted.}]
tell:
  - $order
  - {one_of: [not done, do not contact, not to be contacted, opted out]}
solution:
  - {call: get_order, with: {order_id: $order}}
  - {call: get_account, with: {customer_id: $buyer}}
  - say: A follow-up on $order is NOT DONE, since the account is marked do_not_contact.
