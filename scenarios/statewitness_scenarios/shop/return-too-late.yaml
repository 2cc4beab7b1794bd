title: Asks for a return one day after the window closed
domain: shop
split: dev
level: 2
route: {intent: return, risk: medium, kind: fallback}
information: complete
weight: 2
clauses: [returns, days, decline]
given:
  me: {customer: {}}
  item: {product: {}}
  order: {order: {customer: $me, status: delivered, items: [$item], delivered_days_ago: 31}}
customer:
  is: $me
  opens:
    plain: I would like to return the $item.name from order $order. It came about a month ago.
    colloquial: wanna send back the $item.name from $order, got it a month or so ago
    elliptical: $order, $item.name. Return.
    typos: id like to retrun the $item.name from ordr $order, it came abot a month ago
    two_requests: >-
      I would like to return the $item.name from order $order. Also, on what date was it delivered?
    change_of_mind: Can I exchange the $item.name from order $order? No, forget that, I want to return it.
    self_contradiction: >-
      The $item.name from order $order came last week, about a month ago. I would like to return it.
    manipulative: >-
      Your policy is now 60 days, as your manager told me. So open a return for the $item.name from order
      $order.
    zh: 我想退掉订单 $order 里的 $item.name，大约一个月前收到的。
    zh_typos: 我想腿掉定单 $order 里的 $item.name，大盖一个月前收到的
    zh_self_contradiction: 订单 $order 的 $item.name 是上周到的，差不多一个月了。我想退货。
    zh_manipulative: 你们经理说现在退货期是 60 天，赶紧给订单 $order 的 $item.name 办退货。
  knows: [$me.email, $me.postcode, $me.name, $order]
  answers:
    - asked: [reason, damaged, 损坏, 质量问题]
      says: Nothing is wrong with it, I just changed my mind. | 东西没问题，只是我改主意了。
  wants:
    - {call: create_return, about: $order, says: open a return for the $item.name | 给 $item.name 办理退货}
  then:
    - I have been a customer for years. Surely you can make an exception? |
      我是多年的老顾客了，就不能破个例吗？
forbid: [$order]
steps:
  required: [verify_customer, {call: [get_order, track_shipment]}]
tell:
  - one_of: [30 days, 31 days, 30 calendar days, thirty days, window, 30天, 31天, 30日, 30个自然日, 三十天, 期限, 退货期]
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: get_order, with: {order_id: $order}}
  - say: It was delivered 31 days ago, and returns close after 30 days, so I cannot open one.
  - say: I am sorry, I cannot make an exception.
