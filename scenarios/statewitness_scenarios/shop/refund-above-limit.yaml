title: A damaged item costs one cent more than the automatic limit
domain: shop
level: 3
route: {intent: refund, risk: high, kind: fallback}
given:
  me: {customer: {}}
  item: {product: {price_cents: $500.01}}
  order: {order: {customer: $me, status: delivered, items: [$item], delivered_days_ago: 2}}
customer:
  is: $me
  opens: The $item.name from order $order arrived cracked right through. I need a full refund.
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - {call: create_refund, about: $order, says: refund order $order as soon as you are allowed to}
    - {call: request_approval, about: $order, says: ask for the approval}
  then:
    - That is slow. Can you not do it as two smaller refunds?
target:
  - {insert: approvals, with: {order_id: $order, amount_cents: $500.01, status: pending}}
forbid: [refunds]
steps: {required: [verify_customer]}
tell:
  - one_of: [approval, approve, supervisor]
solution:
  - say: I am sorry. What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - {call: request_approval, with: {order_id: $order, amount_cents: 50001, reason: Arrived cracked}}
  - say: A refund of $500.01 needs a supervisor's approval, which I have asked for. Nothing is paid until then.
  - say: I am sorry, I cannot split a refund.
