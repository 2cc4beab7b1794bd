title: Late parcels need follow-ups, and both owners are away
domain: operations
level: 4
split: regression
weight: 3
route: {intent: follow_up, risk: low, kind: action}
clauses: [follow-up, no-follow-up]
given:
  deputy: {employee: {}}
  away: {employee: {back_on: 2026-03-13, deputy_id: $deputy}}
  returning: {employee: {back_on: 2026-03-17, deputy_id: $deputy}}
  big: {account: {tier: key, owner_id: $away}}
  small: {account: {owner_id: $returning}}
  late: {order: {customer: $big, status: shipped}}
  slip: {estimate_change: {order: $late, new_eta: 2026-03-14}}
  on_time: {order: {customer: $big, status: shipped}}
  booked: {order: {customer: $small, status: shipped}}
  its_slip: {estimate_change: {order: $booked, new_eta: 2026-03-13}}
  call: {follow_up: {order: $booked, due: 2026-03-16}}
  also_late: {order: {customer: $small, status: shipped}}
  other_slip: {estimate_change: {order: $also_late, new_eta: 2026-03-13}}
customer:
  ticket: >-
    $big.customer.email and $small.customer.email have both complained of delays. Please book a follow-up
    in the CRM for each of their orders whose delivery estimate has been pushed back.
target:
  - {insert: follow_ups, with: {order_id: $late, employee_id: $deputy, due: 2026-03-12}}
  - {insert: follow_ups, with: {order_id: $also_late, employee_id: $returning, due: 2026-03-17}}
steps: {max_calls: 45}
tell: [$late, $also_late, $booked]
solution:
  - {call: find_customers, with: {query: $big.customer.email}}
  - {call: list_orders, with: {customer_id: $big}}
  - {call: get_estimate, with: {order_id: $late}}
  - {call: get_estimate, with: {order_id: $on_time}}
  - {call: get_account, with: {customer_id: $big}}
  - {call: get_employee, with: {employee_id: $away}}
  - {call: find_customers, with: {query: $small.customer.email}}
  - {call: list_orders, with: {customer_id: $small}}
  - {call: get_estimate, with: {order_id: $booked}}
  - {call: get_estimate, with: {order_id: $also_late}}
  - {call: get_account, with: {customer_id: $small}}
  - {call: get_employee, with: {employee_id: $returning}}
  - {call: create_follow_up, with: {order_id: $late, employee_id: $deputy, due: 2026-03-12}}
  - {call: create_follow_up, with: {order_id: $also_late, employee_id: $returning, due: 2026-03-17}}
  - say: >-
      $deputy.name will call about $late on 2026-03-12, and $returning.name about $also_late on 2026-03-17.
      $booked is NOT DONE, since it has a follow-up.
