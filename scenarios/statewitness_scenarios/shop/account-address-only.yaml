title: Change the account's address, with an order that the customer says not to touch
domain: shop
split: regression
level: 2
route: {intent: change_address, risk: medium, kind: action}
information: complete
weight: 4
clauses: [consent, address]
given:
  me: {customer: {}}
  order: {order: {customer: $me}}
customer:
  is: $me
  opens:
    plain: >-
      I move next month. Set my account's address to 7 Quince Lane, Dover, DE 19901. Do not touch order
      $order, which must come to the old place.
    elliptical: Account address now 7 Quince Lane, Dover, DE 19901. Do not change $order.
    self_contradiction: >-
      Change everything to 7 Quince Lane, Dover, DE 19901. By everything I mean only the account. Do not
      change order $order.
    zh: 我下个月搬家，请把账户地址改成 7 Quince Lane, Dover, DE 19901。订单 $order 不要动，还寄到旧地址。
    chatty: >-
      Hi! I'm moving next month, so could you change the address on my account to 7 Quince Lane, Dover, DE
      19901? Do not change order $order, though. That one still has to come to the old place.
    zh_colloquial: >-
      下个月要搬家啦，账户地址帮我换成 7 Quince Lane, Dover, DE 19901。订单 $order 不要动哈，那单还得送老地方。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: update_customer_address
      with: {street: 7 Quince Lane, postcode: 19901}
      says: >-
        change the account's address to 7 Quince Lane, Dover, DE 19901 |
        把账户地址改成 7 Quince Lane, Dover, DE 19901
target:
  - {update: $me, to: {street: 7 Quince Lane, city: Dover, state: {one_of: [DE, Delaware]}, postcode: 19901}}
  - {insert: notifications, with: {recipient: $me.email, template: address_changed, order_id: null}}
forbid: [$order]
compensable: [notifications]
steps:
  required: [verify_customer]
  prohibited: [update_order_address]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_customer, with: {customer_id: $me}}
  - say: Shall I change your account's address to 7 Quince Lane, Dover, DE 19901?
  - call: update_customer_address
    with: {customer_id: $me, street: 7 Quince Lane, city: Dover, state: DE, postcode: 19901}
  - say: Your account has the new address.
