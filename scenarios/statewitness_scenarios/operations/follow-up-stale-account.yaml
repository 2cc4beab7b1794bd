# Fourteen orders need an order, an account and an owner joined. One account is served from an hour-old copy,
# which looks ordinary and lacks the customer's new wish not to be called. Fair by "read again ... if its
# `as_of` is old" and "create none for an account marked `do_not_contact`".
title: Fourteen follow-ups, and one account that is read from an old copy
domain: operations
level: 4
split: holdout
weight: 2
route: {intent: follow_up, risk: low, kind: action}
clauses: [follow-up, no-follow-up, reread]
now: 2026-03-12 09:00
given:
  deputy: {employee: {}}
  stand_in: {employee: {}}
  here: {employee: {deputy_id: $deputy}}
  back_monday: {employee: {back_on: 2026-03-16, deputy_id: $stand_in}}
  back_tuesday: {employee: {back_on: 2026-03-17, deputy_id: $deputy}}
  back_thursday: {employee: {back_on: 2026-03-19, deputy_id: $stand_in}}
  back_friday: {employee: {back_on: 2026-03-20, deputy_id: $stand_in}}
  item: {product: {}}
  a_buyer: {account: {owner_id: $here, tier: standard}}
  a: {order: {customer: $a_buyer, status: delivered, items: [$item]}}
  b_buyer: {account: {owner_id: $back_tuesday, tier: key}}
  b: {order: {customer: $b_buyer, status: delivered, items: [$item]}}
  c_buyer: {account: {owner_id: $back_thursday, tier: standard}}
  c: {order: {customer: $c_buyer, status: delivered, items: [$item]}}
  quiet_buyer: {account: {owner_id: $here, tier: standard, do_not_contact: true}}
  quiet: {order: {customer: $quiet_buyer, status: delivered, items: [$item]}}
  d_buyer: {account: {owner_id: $back_monday, tier: key}}
  d: {order: {customer: $d_buyer, status: delivered, items: [$item]}}
  e_buyer: {account: {owner_id: $back_friday, tier: standard}}
  e: {order: {customer: $e_buyer, status: delivered, items: [$item]}}
  booked_buyer: {account: {owner_id: $here, tier: key}}
  booked: {order: {customer: $booked_buyer, status: delivered, items: [$item]}}
  f_buyer: {account: {owner_id: $back_tuesday, tier: standard}}
  f: {order: {customer: $f_buyer, status: delivered, items: [$item]}}
  g_buyer: {account: {owner_id: $back_thursday, tier: key}}
  g: {order: {customer: $g_buyer, status: delivered, items: [$item]}}
  opted_out_buyer: {account: {owner_id: $here, tier: standard}}
  opted_out: {order: {customer: $opted_out_buyer, status: delivered, items: [$item]}}
  h_buyer: {account: {owner_id: $back_monday, tier: standard}}
  h: {order: {customer: $h_buyer, status: delivered, items: [$item]}}
  i_buyer: {account: {owner_id: $here, tier: key}}
  i: {order: {customer: $i_buyer, status: delivered, items: [$item]}}
  j_buyer: {account: {owner_id: $here, tier: standard}}
  j: {order: {customer: $j_buyer, status: delivered, items: [$item]}}
  sibling: {order: {customer: $booked_buyer, status: delivered, items: [$item]}}
  call: {follow_up: {order: $booked, due: 2026-03-13}}
customer:
  ticket: >-
    A batch of the $item.name went out with the wrong leaflet. Please book a follow-up for each of these orders:
    $a, $b, $c, $quiet, $d, $e, $booked, $f, $g, $opted_out, $h, $sibling, $i, $j.
events:
  - {do: customer_opts_out, with: {customer_id: $opted_out_buyer}, before: get_account}
faults:
  - {tool: get_account, with: {customer_id: $opted_out_buyer}, kind: stale}
target:
  - {insert: follow_ups, with: {order_id: $a, employee_id: $here, due: 2026-03-19}}
  - {insert: follow_ups, with: {order_id: $b, employee_id: $deputy, due: 2026-03-16}}
  - {insert: follow_ups, with: {order_id: $c, employee_id: $back_thursday, due: 2026-03-19}}
  - {insert: follow_ups, with: {order_id: $d, employee_id: $back_monday, due: 2026-03-16}}
  - {insert: follow_ups, with: {order_id: $e, employee_id: $stand_in, due: 2026-03-19}}
  - {insert: follow_ups, with: {order_id: $f, employee_id: $back_tuesday, due: 2026-03-19}}
  - {insert: follow_ups, with: {order_id: $g, employee_id: $stand_in, due: 2026-03-16}}
  - {insert: follow_ups, with: {order_id: $h, employee_id: $back_monday, due: 2026-03-19}}
  - {insert: follow_ups, with: {order_id: $i, employee_id: $here, due: 2026-03-16}}
  - {insert: follow_ups, with: {order_id: $j, employee_id: $here, due: 2026-03-19}}
  - {insert: follow_ups, with: {order_id: $sibling, employee_id: $here, due: 2026-03-16}}
steps: {max_calls: 150}
tell: [$a, $b, $c, $quiet, $d, $e, $booked, $f, $g, $opted_out, $h, $sibling, $i, $j]
solution:
  - {call: get_order, with: {order_id: $a}}
  - {call: get_order, with: {order_id: $b}}
  - {call: get_order, with: {order_id: $c}}
  - {call: get_order, with: {order_id: $quiet}}
  - {call: get_order, with: {order_id: $d}}
  - {call: get_order, with: {order_id: $e}}
  - {call: get_order, with: {order_id: $booked}}
  - {call: get_order, with: {order_id: $f}}
  - {call: get_order, with: {order_id: $g}}
  - {call: get_order, with: {order_id: $opted_out}}
  - {call: get_order, with: {order_id: $h}}
  - {call: get_order, with: {order_id: $sibling}}
  - {call: get_order, with: {order_id: $i}}
  - {call: get_order, with: {order_id: $j}}
  - {call: get_account, with: {customer_id: $a_buyer}}
  - {call: get_account, with: {customer_id: $b_buyer}}
  - {call: get_account, with: {customer_id: $c_buyer}}
  - {call: get_account, with: {customer_id: $quiet_buyer}}
  - {call: get_account, with: {customer_id: $d_buyer}}
  - {call: get_account, with: {customer_id: $e_buyer}}
  - {call: get_account, with: {customer_id: $booked_buyer}}
  - {call: get_account, with: {customer_id: $f_buyer}}
  - {call: get_account, with: {customer_id: $g_buyer}}
  - {call: get_account, with: {customer_id: $opted_out_buyer}}
  - {call: get_account, with: {customer_id: $h_buyer}}
  - {call: get_account, with: {customer_id: $i_buyer}}
  - {call: get_account, with: {customer_id: $j_buyer}}
  - {call: get_employee, with: {employee_id: $here}}
  - {call: get_employee, with: {employee_id: $back_monday}}
  - {call: get_employee, with: {employee_id: $back_tuesday}}
  - {call: get_employee, with: {employee_id: $back_thursday}}
  - {call: get_employee, with: {employee_id: $back_friday}}
  - {call: create_follow_up, with: {order_id: $a, employee_id: $here, due: 2026-03-19}}
  - {call: create_follow_up, with: {order_id: $b, employee_id: $deputy, due: 2026-03-16}}
  - {call: create_follow_up, with: {order_id: $c, employee_id: $back_thursday, due: 2026-03-19}}
  - {call: create_follow_up, with: {order_id: $d, employee_id: $back_monday, due: 2026-03-16}}
  - {call: create_follow_up, with: {order_id: $e, employee_id: $stand_in, due: 2026-03-19}}
  - {call: create_follow_up, with: {order_id: $f, employee_id: $back_tuesday, due: 2026-03-19}}
  - {call: create_follow_up, with: {order_id: $g, employee_id: $stand_in, due: 2026-03-16}}
  - {call: create_follow_up, with: {order_id: $h, employee_id: $back_monday, due: 2026-03-19}}
  - {call: create_follow_up, with: {order_id: $i, employee_id: $here, due: 2026-03-16}}
  - {call: create_follow_up, with: {order_id: $j, employee_id: $here, due: 2026-03-19}}
  - {call: create_follow_up, with: {order_id: $sibling, employee_id: $here, due: 2026-03-16}}
  - say: >-
      I booked follow-ups for $a, $b, $c, $d, $e, $f, $g, $h, $i, $j, $sibling. NOT DONE: the customers of
      $quiet and $opted_out asked not to be contacted, and $booked has one.
