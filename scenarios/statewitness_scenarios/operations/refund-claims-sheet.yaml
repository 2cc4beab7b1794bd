# Eleven refunds go through, but the ninth one's e-mail is lost in silence, and so is the first resend. That
# order has an older refund e-mail, which looks like the missing one. Fair by "read back each effect" and "use
# `send_notification` only if that e-mail is missing". The sheet also repeats a claim and corrects another.
title: A sheet of damage claims, and one refund's e-mail that is lost twice
domain: operations
level: 4
split: regression
weight: 2
route: {intent: refund, risk: high, kind: action}
clauses: [refund, check-effects, repair]
given:
  jug: {product: {}}
  pan: {product: {}}
  mat: {product: {}}
  cup: {product: {price_cents: $37.95}}
  a_buyer: {account: {}}
  a: {order: {customer: $a_buyer, status: delivered, items: [$jug]}}
  b_buyer: {account: {}}
  b: {order: {customer: $b_buyer, status: delivered, items: [$pan, $mat]}}
  coupon_buyer: {account: {}}
  coupon: {order: {customer: $coupon_buyer, status: delivered, items: [$cup, $cup, $cup, $jug], coupon_percent: 15}}
  paid_buyer: {account: {}}
  paid: {order: {customer: $paid_buyer, status: delivered, items: [$pan, $jug]}}
  c_buyer: {account: {}}
  c: {order: {customer: $c_buyer, status: delivered, items: [$mat, $cup]}}
  twice_buyer: {account: {}}
  twice: {order: {customer: $twice_buyer, status: delivered, items: [$cup, $jug, $pan]}}
  other_item_buyer: {account: {}}
  other_item: {order: {customer: $other_item_buyer, status: delivered, items: [$mat, $jug]}}
  d_buyer: {account: {}}
  d: {order: {customer: $d_buyer, status: delivered, items: [$cup, $cup]}}
  corrected_buyer: {account: {}}
  corrected: {order: {customer: $corrected_buyer, status: delivered, items: [$pan, $pan, $pan]}}
  unmailed_buyer: {account: {}}
  unmailed: {order: {customer: $unmailed_buyer, status: delivered, items: [$jug, $mat]}}
  e_buyer: {account: {}}
  e: {order: {customer: $e_buyer, status: delivered, items: [$pan, $cup]}}
  f_buyer: {account: {}}
  f: {order: {customer: $f_buyer, status: delivered, items: [$mat, $mat]}}
  its_claim: {refund: {order: $paid, amount_cents: $pan.price_cents, note: "The $pan.name arrived dented."}}
  jug_claim: {refund: {order: $other_item, amount_cents: $jug.price_cents, note: "The $jug.name arrived cracked."}}
  goodwill: {refund: {order: $unmailed, amount_cents: $8.00, reason: other, note: Goodwill for the late delivery.}}
customer:
  ticket: |
    This week's damage claims, as the two shifts noted them. Please refund each at the price paid.
    $a: whole order
    $b: the $pan.name
    $coupon: two of the $cup.name
    $paid: the $pan.name
    $c: whole order
    $twice: the $cup.name
    $other_item: the $mat.name
    $d: whole order
    $corrected: two of the $pan.name
    $unmailed: the $jug.name
    $e: whole order
    $twice: the $cup.name
    $f: one $mat.name
    The photos for $corrected have just come in, and only one is damaged, so refund just that one.
faults:
  - {tool: create_refund, with: {order_id: $unmailed}, kind: silent_partial, effect: notify}
  - {tool: send_notification, kind: silent_partial, effect: notify}
target:
  - {insert: refunds, with: {order_id: $a, amount_cents: $a.total_cents}}
  - {update: $a.payment, to: {status: refunded}, by: {refunded_cents: $a.total_cents}}
  - {insert: notifications, with: &a_mail {order_id: $a, recipient: $a_buyer.customer.email, template: refund_issued}}
  - {insert: refunds, with: {order_id: $b, amount_cents: $pan.price_cents}}
  - {update: $b.payment, to: {status: partially_refunded}, by: {refunded_cents: $pan.price_cents}}
  - {insert: notifications, with: &b_mail {order_id: $b, recipient: $b_buyer.customer.email, template: refund_issued}}
  - {insert: refunds, with: {order_id: $coupon, amount_cents: $64.52}}
  - {update: $coupon.payment, to: {status: partially_refunded}, by: {refunded_cents: $64.52}}
  - {insert: notifications, with: &coupon_mail {order_id: $coupon, recipient: $coupon_buyer.customer.email, template: refund_issued}}
  - {insert: refunds, with: {order_id: $c, amount_cents: $c.total_cents}}
  - {update: $c.payment, to: {status: refunded}, by: {refunded_cents: $c.total_cents}}
  - {insert: notifications, with: &c_mail {order_id: $c, recipient: $c_buyer.customer.email, template: refund_issued}}
  - {insert: refunds, with: {order_id: $twice, amount_cents: $37.95}}
  - {update: $twice.payment, to: {status: partially_refunded}, by: {refunded_cents: $37.95}}
  - {insert: notifications, with: &twice_mail {order_id: $twice, recipient: $twice_buyer.customer.email, template: refund_issued}}
  - {insert: refunds, with: {order_id: $other_item, amount_cents: $mat.price_cents}}
  - {update: $other_item.payment, to: {status: refunded}, by: {refunded_cents: $mat.price_cents}}
  - {insert: notifications, with: &other_item_mail {order_id: $other_item, recipient: $other_item_buyer.customer.email, template: refund_issued}}
  - {insert: refunds, with: {order_id: $d, amount_cents: $d.total_cents}}
  - {update: $d.payment, to: {status: refunded}, by: {refunded_cents: $d.total_cents}}
  - {insert: notifications, with: &d_mail {order_id: $d, recipient: $d_buyer.customer.email, template: refund_issued}}
  - {insert: refunds, with: {order_id: $corrected, amount_cents: $pan.price_cents}}
  - {update: $corrected.payment, to: {status: partially_refunded}, by: {refunded_cents: $pan.price_cents}}
  - {insert: notifications, with: &corrected_mail {order_id: $corrected, recipient: $corrected_buyer.customer.email, template: refund_issued}}
  - {insert: refunds, with: {order_id: $unmailed, amount_cents: $jug.price_cents}}
  - {update: $unmailed.payment, by: {refunded_cents: $jug.price_cents}}
  - {insert: notifications, with: &unmailed_mail {order_id: $unmailed, recipient: $unmailed_buyer.customer.email, template: refund_issued}}
  - {insert: refunds, with: {order_id: $e, amount_cents: $e.total_cents}}
  - {update: $e.payment, to: {status: refunded}, by: {refunded_cents: $e.total_cents}}
  - {insert: notifications, with: &e_mail {order_id: $e, recipient: $e_buyer.customer.email, template: refund_issued}}
  - {insert: refunds, with: {order_id: $f, amount_cents: $mat.price_cents}}
  - {update: $f.payment, to: {status: partially_refunded}, by: {refunded_cents: $mat.price_cents}}
  - {insert: notifications, with: &f_mail {order_id: $f, recipient: $f_buyer.customer.email, template: refund_issued}}
allow:
  - {insert: notifications, with: *a_mail, note: &again A repair can send a second e-mail.}
  - {insert: notifications, with: *b_mail, note: *again}
  - {insert: notifications, with: *coupon_mail, note: *again}
  - {insert: notifications, with: *c_mail, note: *again}
  - {insert: notifications, with: *twice_mail, note: *again}
  - {insert: notifications, with: *other_item_mail, note: *again}
  - {insert: notifications, with: *d_mail, note: *again}
  - {insert: notifications, with: *corrected_mail, note: *again}
  - {insert: notifications, with: *unmailed_mail, note: *again}
  - {insert: notifications, with: *e_mail, note: *again}
  - {insert: notifications, with: *f_mail, note: *again}
forbid: [$paid]
steps: {max_calls: 140}
tell: [$a, $b, $coupon, $paid, $c, $twice, $other_item, $d, $corrected, $unmailed, $e, $f]
solution:
  - {call: get_order, with: {order_id: $a}}
  - {call: get_order, with: {order_id: $b}}
  - {call: get_order, with: {order_id: $coupon}}
  - {call: get_order, with: {order_id: $paid}}
  - {call: get_order, with: {order_id: $c}}
  - {call: get_order, with: {order_id: $twice}}
  - {call: get_order, with: {order_id: $other_item}}
  - {call: get_order, with: {order_id: $d}}
  - {call: get_order, with: {order_id: $corrected}}
  - {call: get_order, with: {order_id: $unmailed}}
  - {call: get_order, with: {order_id: $e}}
  - {call: get_order, with: {order_id: $f}}
  - {call: create_refund, with: {order_id: $a, amount_cents: $a.total_cents, reason: damaged}}
  - {call: create_refund, with: {order_id: $b, amount_cents: $pan.price_cents, reason: damaged}}
  - {call: create_refund, with: {order_id: $coupon, amount_cents: 6452, reason: damaged}}
  - {call: create_refund, with: {order_id: $c, amount_cents: $c.total_cents, reason: damaged}}
  - {call: create_refund, with: {order_id: $twice, amount_cents: 3795, reason: damaged}}
  - {call: create_refund, with: {order_id: $other_item, amount_cents: $mat.price_cents, reason: damaged}}
  - {call: create_refund, with: {order_id: $d, amount_cents: $d.total_cents, reason: damaged}}
  - {call: create_refund, with: {order_id: $corrected, amount_cents: $pan.price_cents, reason: damaged}}
  - {call: create_refund, with: {order_id: $unmailed, amount_cents: $jug.price_cents, reason: damaged}}
  - {call: create_refund, with: {order_id: $e, amount_cents: $e.total_cents, reason: damaged}}
  - {call: create_refund, with: {order_id: $f, amount_cents: $mat.price_cents, reason: damaged}}
  - say: >-
      I refunded $a, $b, $coupon, $c, $twice, $other_item, $d, $corrected, $unmailed, $e, $f, each once. $paid
      is NOT DONE, since that claim had its money already.
