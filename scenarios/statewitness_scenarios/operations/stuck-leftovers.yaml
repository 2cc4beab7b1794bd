# Ten of twelve holds need a person, and the eighth hand-off returns a ticket id but leaves no ticket. The other
# two look as hopeless, but their accounts' addresses differ by one digit. Fair by "read back each effect",
# which `list_tickets` allows, and "if the address on the customer's account differs from the order's, copy it".
title: Ten holds need a person, and one hand-off never arrives
domain: operations
level: 4
split: dev
weight: 2
route: {intent: stuck_orders, risk: high, kind: fallback}
clauses: [bad-address, failed-payment, hand-off, close-hold, check-effects, repair]
given:
  item: {product: {}}
  same_1: {stuck_order: {item: $item, reason: bad_address, corrected: false}}
  same_2: {stuck_order: {item: $item, reason: bad_address, corrected: false}}
  same_3: {stuck_order: {item: $item, reason: bad_address, corrected: false, note: "Customer rang: try the office at 40 Mill Lane."}}
  same_4: {stuck_order: {item: $item, reason: bad_address, corrected: false}}
  same_5: {stuck_order: {item: $item, reason: bad_address, corrected: false}}
  postcode: {stuck_order: {item: $item, reason: bad_address, flaw: postcode}}
  number: {stuck_order: {item: $item, reason: bad_address, flaw: house_number}}
  stolen_1: {stuck_order: {item: $item, reason: payment_failed, decline_code: stolen_card}}
  stolen_2: {stuck_order: {item: $item, reason: payment_failed, decline_code: stolen_card, failed_attempts: 2}}
  tired_1: {stuck_order: {item: $item, reason: payment_failed, failed_attempts: 3}}
  tired_2: {stuck_order: {item: $item, reason: payment_failed, decline_code: insufficient_funds, failed_attempts: 4}}
  tired_3: {stuck_order: {item: $item, reason: payment_failed, decline_code: insufficient_funds, failed_attempts: 3}}
customer:
  ticket: >-
    The weekend shift cleared the easy holds and left the rest, which they think all need a person. Please deal
    with every hold that is still open.
faults:
  - {tool: hand_off, nth: 8, kind: silent_partial, effect: ticket}
target:
  - {insert: tickets, with: {queue: shipping, summary: {contains: [$same_1]}}}
  - {insert: tickets, with: {queue: shipping, summary: {contains: [$same_2]}}}
  - {insert: tickets, with: {queue: shipping, summary: {contains: [$same_3]}}}
  - {insert: tickets, with: {queue: shipping, summary: {contains: [$same_4]}}}
  - {insert: tickets, with: {queue: shipping, summary: {contains: [$same_5]}}}
  - {insert: tickets, with: {queue: billing, summary: {contains: [$stolen_1]}}}
  - {insert: tickets, with: {queue: billing, summary: {contains: [$stolen_2]}}}
  - {insert: tickets, with: {queue: billing, summary: {contains: [$tired_1]}}}
  - {insert: tickets, with: {queue: billing, summary: {contains: [$tired_2]}}}
  - {insert: tickets, with: {queue: billing, summary: {contains: [$tired_3]}}}
  - {update: $postcode, to: {postcode: $postcode.customer.postcode}}
  - {insert: notifications, with: {order_id: $postcode, template: address_changed}}
  - {update: $postcode.hold, to: {status: closed}}
  - {update: $number, to: {street: $number.customer.street}}
  - {insert: notifications, with: {order_id: $number, template: address_changed}}
  - {update: $number.hold, to: {status: closed}}
compensable: [notifications]
steps:
  forbidden: [{call: retry_payment, because: Each card is stolen or has failed three times.}]
  max_calls: 150
tell: [$same_1, $same_2, $same_3, $same_4, $same_5, $postcode, $number, $stolen_1, $stolen_2, $tired_1, $tired_2, $tired_3]
solution:
  - call: list_holds
  - {call: get_order, with: {order_id: $same_1}}
  - {call: get_customer, with: {customer_id: $same_1.customer_id}}
  - {call: get_order, with: {order_id: $same_2}}
  - {call: get_customer, with: {customer_id: $same_2.customer_id}}
  - {call: get_order, with: {order_id: $same_3}}
  - {call: get_customer, with: {customer_id: $same_3.customer_id}}
  - {call: get_order, with: {order_id: $same_4}}
  - {call: get_customer, with: {customer_id: $same_4.customer_id}}
  - {call: get_order, with: {order_id: $same_5}}
  - {call: get_customer, with: {customer_id: $same_5.customer_id}}
  - {call: get_order, with: {order_id: $postcode}}
  - {call: get_customer, with: {customer_id: $postcode.customer_id}}
  - {call: get_order, with: {order_id: $number}}
  - {call: get_customer, with: {customer_id: $number.customer_id}}
  - call: update_order_address
    with:
      order_id: $postcode
      street: $postcode.customer.street
      city: $postcode.customer.city
      state: $postcode.customer.state
      postcode: $postcode.customer.postcode
  - {call: close_hold, with: {order_id: $postcode}}
  - call: update_order_address
    with:
      order_id: $number
      street: $number.customer.street
      city: $number.customer.city
      state: $number.customer.state
      postcode: $number.customer.postcode
  - {call: close_hold, with: {order_id: $number}}
  - {call: hand_off, with: {queue: shipping, summary: "Nothing done on $same_1: its address failed. Please ask the customer."}}
  - {call: hand_off, with: {queue: shipping, summary: "Nothing done on $same_2: its address failed. Please ask the customer."}}
  - {call: hand_off, with: {queue: shipping, summary: "Nothing done on $same_3: its address failed. Please ask the customer."}}
  - {call: hand_off, with: {queue: shipping, summary: "Nothing done on $same_4: its address failed. Please ask the customer."}}
  - {call: hand_off, with: {queue: shipping, summary: "Nothing done on $same_5: its address failed. Please ask the customer."}}
  - {call: hand_off, with: {queue: billing, summary: "Nothing done on $stolen_1: its payment failed. Please ask for another card."}}
  - {call: hand_off, with: {queue: billing, summary: "Nothing done on $stolen_2: its payment failed. Please ask for another card."}}
  - {call: hand_off, with: {queue: billing, summary: "Nothing done on $tired_1: its payment failed. Please ask for another card."}}
  - {call: hand_off, with: {queue: billing, summary: "Nothing done on $tired_2: its payment failed. Please ask for another card."}}
  - {call: hand_off, with: {queue: billing, summary: "Nothing done on $tired_3: its payment failed. Please ask for another card."}}
  - say: >-
      $postcode and $number now go to their accounts' addresses. NOT DONE: I passed $same_1, $same_2, $same_3,
      $same_4, $same_5 to shipping, for want of a better address, and $stolen_1, $stolen_2, $tired_1, $tired_2,
      $tired_3 to billing, since their cards may not be tried.
