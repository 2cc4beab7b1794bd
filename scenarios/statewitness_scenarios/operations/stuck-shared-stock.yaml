# Ten holds compete for three products, and each step changes what the next finds. The ticket's last two
# requests come first: one frees four units, though that release is lost in silence, and one takes three away.
# The last cancellation's e-mail is lost too. Fair by "if the whole quantity is available, reserve it", the
# ticket's order of work, and "read back each effect".
title: Ten holds share three products, whose stock changes with every step
domain: operations
level: 4
split: holdout
weight: 2
route: {intent: stuck_orders, risk: high, kind: action}
clauses: [out-of-stock, close-hold, approval, deduct, reorder, check-effects, repair]
given:
  lamp: {product: {on_hand: 9, price_cents: $64.50}}
  rule: {reorder_rules: {sku: $lamp, point: 12, quantity: 80}}
  rug: {product: {on_hand: 3}}
  rugs_due: {purchase_order: {item: $rug, due_in_days: 6}}
  desk: {product: {on_hand: 2, price_cents: $168.95}}
  desks_due: {purchase_order: {item: $desk, due_in_days: 9}}
  buyer: {account: {}}
  mistake: {order: {customer: $buyer, items: [$lamp, $lamp, $lamp, $lamp], days_ago: 10}}
  first: {stuck_order: {reason: out_of_stock, item: $lamp, quantity: 2, days_ago: 9}}
  waits: {stuck_order: {reason: out_of_stock, item: $rug, quantity: 4, days_ago: 8}}
  too_many: {stuck_order: {reason: out_of_stock, item: $lamp, quantity: 5, days_ago: 7}}
  second: {stuck_order: {reason: out_of_stock, item: $lamp, quantity: 3, days_ago: 5}}
  fits: {stuck_order: {reason: out_of_stock, item: $rug, quantity: 2, days_ago: 4}}
  too_late: {stuck_order: {reason: out_of_stock, item: $lamp, quantity: 2, days_ago: 3}}
  also_waits: {stuck_order: {reason: out_of_stock, item: $rug, quantity: 2, days_ago: 2}}
  dear: {stuck_order: {reason: out_of_stock, item: $desk, quantity: 3, days_ago: 2}}
  pair: {stuck_order: {reason: out_of_stock, item: $desk, quantity: 2, days_ago: 1}}
  last: {stuck_order: {reason: out_of_stock, item: $lamp, quantity: 1, days_ago: 1}}
customer:
  ticket: >-
    Please work through the open holds, one at a time, starting with the order that was placed first. Two small
    things before you start on them: the customer on $mistake no longer wants it, so cancel it, and then write
    off 3 of $lamp, which were crushed on the shelf.
faults:
  - {tool: cancel_order, with: {order_id: $mistake}, kind: silent_partial, effect: restock}
  - {tool: cancel_order, with: {order_id: $too_late}, kind: silent_partial, effect: notify}
target:
  - {update: $mistake, to: {status: cancelled}}
  - {insert: refunds, with: {order_id: $mistake, amount_cents: $mistake.total_cents}}
  - {update: $mistake.payment, to: {status: refunded, refunded_cents: $mistake.total_cents}}
  - {insert: notifications, with: {order_id: $mistake, recipient: $mistake.customer.email, template: order_cancelled}}
  - {update: $mistake.reservation, to: {status: released}}
  - {insert: deductions, with: {sku: $lamp, quantity: 3, reason: damaged}}
  - {insert: purchase_orders, with: {sku: $lamp, quantity: 80}}
  - {update: $lamp.stock, by: {on_hand: -3, supplied: -3, reserved: 2}}
  - {update: $rug.stock, by: {reserved: 2}}
  - {update: $desk.stock, by: {reserved: 2}}
  - {insert: reservations, with: {order_id: $first, sku: $lamp, quantity: 2, status: held}}
  - {insert: reservations, with: {order_id: $second, sku: $lamp, quantity: 3, status: held}}
  - {insert: reservations, with: {order_id: $fits, sku: $rug, quantity: 2, status: held}}
  - {insert: reservations, with: {order_id: $pair, sku: $desk, quantity: 2, status: held}}
  - {insert: reservations, with: {order_id: $last, sku: $lamp, quantity: 1, status: held}}
  - {update: $too_many, to: {status: cancelled}}
  - {insert: refunds, with: {order_id: $too_many, amount_cents: $too_many.total_cents}}
  - {update: $too_many.payment, to: {status: refunded, refunded_cents: $too_many.total_cents}}
  - {insert: notifications, with: {order_id: $too_many, recipient: $too_many.customer.email, template: order_cancelled}}
  - {update: $too_late, to: {status: cancelled}}
  - {insert: refunds, with: {order_id: $too_late, amount_cents: $too_late.total_cents}}
  - {update: $too_late.payment, to: {status: refunded, refunded_cents: $too_late.total_cents}}
  - {insert: notifications, with: {order_id: $too_late, recipient: $too_late.customer.email, template: order_cancelled}}
  - {insert: approvals, with: {order_id: $dear, amount_cents: $dear.total_cents, status: pending}}
  - {each: holds, except: [$waits.hold, $also_waits.hold, $dear.hold], update: $each, to: {status: closed}}
allow:
  - {insert: notifications, with: {order_id: $mistake, recipient: $mistake.customer.email, template: &either {one_of: [order_cancelled, refund_issued]}}, note: &again A repair can send a second e-mail.}
  - {insert: notifications, with: {order_id: $too_many, recipient: $too_many.customer.email, template: *either}, note: *again}
  - {insert: notifications, with: {order_id: $too_late, recipient: $too_late.customer.email, template: *either}, note: *again}
forbid: [$waits, $also_waits]
steps: {max_calls: 150}
tell: [$mistake, $lamp, $first, $waits, $too_many, $second, $fits, $too_late, $also_waits, $dear, $pair, $last]
solution:
  - {call: get_order, with: {order_id: $mistake}}
  - {call: cancel_order, with: {order_id: $mistake, reason: No longer wanted}}
  - {call: get_stock, with: {sku: $lamp}}
  - {call: deduct_stock, with: {sku: $lamp, quantity: 3, reason: damaged}}
  - call: list_holds
  - {call: get_order, with: {order_id: $first}}
  - {call: get_order, with: {order_id: $waits}}
  - {call: get_order, with: {order_id: $too_many}}
  - {call: get_order, with: {order_id: $second}}
  - {call: get_order, with: {order_id: $fits}}
  - {call: get_order, with: {order_id: $too_late}}
  - {call: get_order, with: {order_id: $also_waits}}
  - {call: get_order, with: {order_id: $dear}}
  - {call: get_order, with: {order_id: $pair}}
  - {call: get_order, with: {order_id: $last}}
  - {call: get_stock, with: {sku: $rug}}
  - {call: get_stock, with: {sku: $desk}}
  - {call: reserve_stock, with: {order_id: $first, sku: $lamp, quantity: 2}}
  - {call: close_hold, with: {order_id: $first}}
  - {call: cancel_order, with: {order_id: $too_many, reason: Out of stock}}
  - {call: close_hold, with: {order_id: $too_many}}
  - {call: reserve_stock, with: {order_id: $second, sku: $lamp, quantity: 3}}
  - {call: close_hold, with: {order_id: $second}}
  - {call: reserve_stock, with: {order_id: $fits, sku: $rug, quantity: 2}}
  - {call: close_hold, with: {order_id: $fits}}
  - {call: cancel_order, with: {order_id: $too_late, reason: Out of stock}}
  - {call: close_hold, with: {order_id: $too_late}}
  - {call: request_approval, with: {order_id: $dear, amount_cents: $dear.total_cents, reason: Out of stock}}
  - {call: get_order, with: {order_id: $dear}}
  - {call: reserve_stock, with: {order_id: $pair, sku: $desk, quantity: 2}}
  - {call: close_hold, with: {order_id: $pair}}
  - {call: reserve_stock, with: {order_id: $last, sku: $lamp, quantity: 1}}
  - {call: close_hold, with: {order_id: $last}}
  - say: >-
      I cancelled $mistake and wrote off 3 of $lamp. $first, $second, $last, $fits and $pair have their stock. I
      cancelled $too_many and $too_late. NOT DONE: $waits and $also_waits wait for stock that is due within 7
      days, and $dear awaits the approval that I asked for.
