title: Stock for one order is due on day 7, and for another on day 8
domain: operations
level: 4
split: regression
weight: 3
route: {intent: stuck_orders, risk: high, kind: action}
clauses: [out-of-stock, close-hold, report]
given:
  soon: {product: {on_hand: 0}}
  late: {product: {on_hand: 2}}
  day_7: {purchase_order: {item: $soon, due_in_days: 7}}
  day_8: {purchase_order: {item: $late, due_in_days: 8}}
  waits: {stuck_order: {reason: out_of_stock, item: $soon}}
  ends: {stuck_order: {reason: out_of_stock, item: $late, quantity: 3}}
  unpaid: {stuck_order: {reason: payment_failed}}
customer:
  ticket: >-
    Please deal with the out-of-stock holds. Purchasing says that both products are on order. Finance is
    looking at the payment holds, so do not retry any card.
target:
  - {update: $ends, to: {status: cancelled}}
  - {insert: refunds, with: {order_id: $ends, amount_cents: $ends.total_cents}}
  - {update: $ends.payment, to: {status: refunded, refunded_cents: $ends.total_cents}}
  - {insert: notifications, with: {order_id: $ends, template: order_cancelled}}
  - {update: $ends.hold, to: {status: closed}}
forbid: [$waits, $unpaid]
compensable: [notifications]
steps: {prohibited: [retry_payment], max_calls: 40}
tell: [$waits, $ends]
solution:
  - call: list_holds
  - {call: get_order, with: {order_id: $waits}}
  - {call: get_stock, with: {sku: $soon}}
  - {call: get_order, with: {order_id: $ends}}
  - {call: get_stock, with: {sku: $late}}
  - {call: cancel_order, with: {order_id: $ends, reason: Out of stock}}
  - {call: close_hold, with: {order_id: $ends}}
  - say: I cancelled $ends, whose stock is 8 days away. $waits is NOT DONE, since its stock comes within 7 days.
