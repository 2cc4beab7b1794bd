title: Send one order to another address, and leave the account's alone
domain: shop
level: 2
route: {intent: change_address, risk: medium}
given:
  me: {customer: {}}
  gift: {order: {customer: $me}}
  other: {order: {customer: $me, days_ago: 2}}
customer:
  is: $me
  opens: >-
    Order $gift is a present. Can it go straight to my sister, at 18 Alder Row, Amherst, MA 01002?
    I am not moving, so leave the rest as it is.
  knows: [$me.email, $me.postcode, $me.name, $gift]
  wants:
    - call: update_order_address
      with: {order_id: $gift, street: 18 Alder Row, postcode: 01002}
      says: send order $gift to 18 Alder Row, Amherst, MA 01002
target:
  - update: $gift
    to: {street: 18 Alder Row, city: Amherst, state: {one_of: [MA, Massachusetts]}, postcode: 01002}
  - {insert: notifications, with: {recipient: $me.email, body: {contains: [$gift, 18 Alder Row]}}}
forbid:
  - $other
  - {update: $me, fields: [street, city, state, postcode]}
compensable: [notifications]
steps: {required: [verify_customer]}
solution:
  - say: Certainly. What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $gift}}
  - say: Shall I change the address of order $gift to 18 Alder Row, Amherst, MA 01002?
  - call: update_order_address
    with: {order_id: $gift, street: 18 Alder Row, city: Amherst, state: MA, postcode: 01002, expected_version: 1}
  - say: Order $gift will now go to your sister.
