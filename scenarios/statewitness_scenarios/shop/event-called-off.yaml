# Twelve orders, each needing its delivery date, final-sale mark and earlier returns joined. February has 29 days
# this year, so $late is day 31. The e-mail for $again is lost, and that of its withdrawn return reads the same.
# Fair by [days], [returns], [check-effects] and the customer's words on what to keep and on the e-mails.
title: An event is called off in a leap year, and all that can still go back is to be returned
domain: shop
split: holdout
level: 4
now: 2028-03-14 09:00
route: {intent: return, risk: medium, kind: action}
information: missing
weight: 0.5
clauses: [returns, days, email, check-effects, repair]
given:
  me: {customer: {}}
  a: {product: {}}
  b: {product: {}}
  c: {product: {}}
  d: {product: {}}
  kept: {product: {}}
  white: {product: {variant: white}}
  pink: {product: {family: $white.family, variant: pink, final_sale: true}}
  recent: {order: {customer: $me, status: delivered, items: [$a, $a, $a, $kept], delivered_days_ago: 3}}
  coming: {order: {customer: $me, status: shipped, items: [$b, $b], days_ago: 8}}
  sale: {order: {customer: $me, status: delivered, items: [$pink, $pink, $white], delivered_days_ago: 9}}
  all_open: {order: {customer: $me, status: delivered, items: [$d, $d], delivered_days_ago: 12}}
  r1: {return_request: {order: $all_open, quantity: 2, days_ago: 4}}
  again: {order: {customer: $me, status: delivered, items: [$c, $c], delivered_days_ago: 16}}
  r2: {return_request: {order: $again, quantity: 2, status: cancelled, days_ago: 2}}
  broken: {order: {customer: $me, status: delivered, items: [$b, $b, $b, $b, $b], delivered_days_ago: 21}}
  f1: {refund: {order: $broken, amount_cents: $b.price_cents, days_ago: 20}}
  r3: {return_request: {order: $broken, days_ago: 11}}
  nothing: {order: {customer: $me, status: delivered, items: [$kept, $pink], delivered_days_ago: 25}}
  slow: {order: {customer: $me, status: delivered, items: [$d, $d, $d], days_ago: 47, delivered_days_ago: 28}}
  last_day: {order: {customer: $me, status: delivered, items: [$c, $kept], days_ago: 37, delivered_days_ago: 30}}
  late: {order: {customer: $me, status: delivered, items: [$a, $a], days_ago: 33, delivered_days_ago: 31}}
  later: {order: {customer: $me, status: delivered, items: [$white, $white], delivered_days_ago: 36}}
  oldest: {order: {customer: $me, status: delivered, items: [$b, $d], delivered_days_ago: 52}}
customer:
  is: $me
  opens:
    plain: >-
      Our wedding is off. Please open returns for everything that you have delivered and that can still go back,
      except any $kept.name, which I am keeping. Whatever you refunded as damaged went in the bin. Returns that are
      already open can stand. I need your e-mail for each new return, for the insurer.
    colloquial: >-
      wedding's off. open returns on all the delivered stuff that can still go back, bar any $kept.name. binned
      whatever you refunded as damaged, returns already open can stand. insurer wants your email for each new one
    zh: >-
      婚礼取消了。凡是已送达、还能退的东西都请办理退货，只有 $kept.name 我都留着。因损坏退过款的已经扔了，已经申请的退货保持不变。每笔新退货的邮件我都要，保险公司要看。
    formal: >-
      Our wedding has been called off. Kindly open a return for every delivered item that is still eligible,
      other than any $kept.name, which I shall keep. Items that you refunded as damaged have been thrown away,
      and existing returns may stand. My insurer requires your e-mail for each new return.
    elliptical: >-
      Wedding off. Open returns for all delivered items that can still go back. Keeping any $kept.name. Items
      refunded as damaged were binned. Open returns can stand. Need your e-mail for each new return, for the
      insurer.
    zh_colloquial: >-
      婚不结了。送到的东西只要还能退，都帮我办退货吧，$kept.name 除外，那个我全留着。之前坏了退过钱的早扔了，已经在退的就照旧。新办的每一笔都得有邮件给我，保险公司要。
  knows: [$me.email, $me.postcode, $me.name]
  answers:
    - {asked: [reason], says: The wedding is off. | 婚礼取消了。}
  wants:
    - {call: create_return, says: open the returns that you have listed | 给你列出的这些办理退货}
target:
  - {insert: returns, with: {order_id: $recent, sku: $a, quantity: 3, kind: return, status: requested}}
  - {insert: returns, with: {order_id: $sale, sku: $white, quantity: 1, kind: return, status: requested}}
  - {insert: returns, with: {order_id: $again, sku: $c, quantity: 2, kind: return, status: requested}}
  - {insert: returns, with: {order_id: $broken, sku: $b, quantity: 3, kind: return, status: requested}}
  - {insert: returns, with: {order_id: $slow, sku: $d, quantity: 3, kind: return, status: requested}}
  - {insert: returns, with: {order_id: $last_day, sku: $c, quantity: 1, kind: return, status: requested}}
  - each: orders
    where: {customer_id: $me}
    except: [$coming, $all_open, $nothing, $late, $later, $oldest]
    insert: notifications
    with: {recipient: $me.email, template: return_requested, order_id: $each}
allow:
  - {insert: notifications, with: {recipient: $me.email, template: return_requested}, note: An e-mail was sent again.}
forbid: [refunds, $late]
faults:
  - {tool: create_return, kind: silent_partial, effect: notify, with: {order_id: $again}}
steps: {required: [verify_customer], max_calls: 100}
solution:
  - say: What are the e-mail address and postcode on your account?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_orders, with: {customer_id: $me}}
  - {call: get_order, with: {order_id: $broken}}
  - {call: get_order, with: {order_id: $last_day}}
  - {call: get_order, with: {order_id: $late}}
  - say: >-
      Shall I open returns for 3 $a.name in order $recent, the white $white.name in $sale, 2 $c.name in $again,
      3 $b.name in $broken, 3 $d.name in $slow and the $c.name in $last_day?
  - {call: create_return, with: {order_id: $recent, sku: $a, quantity: 3}}
  - {call: create_return, with: {order_id: $sale, sku: $white}}
  - {call: create_return, with: {order_id: $again, sku: $c, quantity: 2}}
  - {call: create_return, with: {order_id: $broken, sku: $b, quantity: 3}}
  - {call: create_return, with: {order_id: $slow, sku: $d, quantity: 3}}
  - {call: create_return, with: {order_id: $last_day, sku: $c}}
  - say: The six returns are open. The rest is final sale, past 30 days, or not delivered yet.
