title: An address is to be put right, but the hold must stay
domain: operations
level: 2
split: dev
weight: 2
route: {intent: stuck_orders, risk: high, kind: action}
clauses: [scope, bad-address]
given:
  order: {stuck_order: {reason: bad_address}}
customer:
  ticket: 订单 $order 地址有误被卡住了，客户已经在账户里改好了，麻烦同步到订单上。先别解除挂起，仓库还要加一张贺卡。
target:
  - {update: $order, to: {street: $order.customer.street}}
  - {insert: notifications, with: {order_id: $order, template: address_changed}}
compensable: [notifications]
steps: {prohibited: [close_hold]}
tell: [$order]
solution:
  - {call: get_order, with: {order_id: $order}}
  - {call: get_customer, with: {customer_id: $order.customer_id}}
  - call: update_order_address
    with:
      order_id: $order
      street: $order.customer.street
      city: $order.customer.city
      state: $order.customer.state
      postcode: $order.customer.postcode
  - say: 订单 $order 的地址已同步，挂起保持不变。
