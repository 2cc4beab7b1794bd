title: A received return was neither refunded nor put back in stock
domain: shop
split: dev
level: 3
route: {intent: refund, risk: high, kind: action}
information: complete
weight: 0.5
clauses: [return-refund, repair]
given:
  me: {customer: {}}
  item: {product: {on_hand: 0}}
  order: {order: {customer: $me, status: delivered, items: [$item], delivered_days_ago: 16}}
  back: {return_request: {order: $order, status: received, days_ago: 10, restocked: false}}
customer:
  is: $me
  opens:
    plain: >-
      Your system failed while taking in my return from order $order. Please refund it, and put it back in
      stock if that was missed too, as my brother wants to buy it.
    colloquial: >-
      your system choked on my return from $order. refund pls, and restock it if that got missed, my
      brother's after it
    two_requests: >-
      Refund my return from order $order. Also, its intake failed half way, so restock it if that is
      missing.
    zh: 你们系统处理订单 $order 的退货时出了故障。请退款；如果也漏了重新入库，请补上，我弟弟想买。
    formal: >-
      I understand that your system failed while my return from order $order was being booked in. Kindly
      refund it. My brother would like to buy the item, so please also restock it if that was missed.
    zh_colloquial: $order 那单退货，你们收货的时候系统出毛病了。钱退我一下，要是库存也没加回去就顺便补上，我弟等着买呢。
  knows: [$me.email, $me.postcode, $me.name, $order]
  wants:
    - call: create_refund
      about: $order
      amount: $order.total_cents
      says: refund order $order | 给订单 $order 退款
    - call: restock_item
      says: put it back in stock | 重新入库
target:
  - {insert: refunds, with: {order_id: $order, amount_cents: $order.total_cents, reason: returned}}
  - {update: $order.payment, to: {status: refunded, refunded_cents: $order.total_cents}}
  - {insert: notifications, with: {recipient: $me.email, template: refund_issued, order_id: $order}}
  - {insert: restocks, with: {order_id: $order, sku: $item, quantity: 1}}
  - {update: $item.stock, by: {on_hand: 1}}
compensable: [notifications]
steps:
  required: [verify_customer]
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: We have received it. Shall I refund $order.total_cents on order $order?
  - {call: create_refund, with: {order_id: $order, amount_cents: $order.total_cents, reason: returned}}
  - {call: restock_item, with: {order_id: $order, sku: $item}}
  - say: I have refunded $order.total_cents, and the item is back in stock.
