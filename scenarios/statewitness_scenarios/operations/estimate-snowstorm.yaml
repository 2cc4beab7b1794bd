title: A storm delays five orders, of which two may move
domain: operations
level: 4
split: holdout
weight: 2
route: {intent: move_estimate, risk: medium, kind: action}
clauses: [in-transit, 48-hours, decline]
given:
  buyer: {account: {}}
  other: {account: {}}
  slipped: {order: {customer: $buyer, status: shipped}}
  slip: {estimate_change: {order: $slipped, new_eta: 2026-03-13}}
  hurried: {order: {customer: $other, status: shipped}}
  hurry: {estimate_change: {order: $hurried, new_eta: 2026-03-11}}
  plain: {order: {customer: $other, status: shipped}}
  arrived: {order: {customer: $buyer, status: delivered, delivered_days_ago: 1}}
  unsent: {order: {customer: $other, status: paid}}
customer:
  ticket: >-
    暴雪封路，承运商给了新的预计送达时间，都按现在系统里的日期往后顺延：$slipped 晚两天，$hurried 晚三天，
    $plain 晚一天，$arrived 晚一天，$unsent 晚一天。麻烦改一下。
target:
  - {update: $hurried.shipment, to: {eta: 2026-03-14}}
  - {insert: estimate_changes, with: {order_id: $hurried, new_eta: 2026-03-14}}
  - {update: $plain.shipment, to: {eta: 2026-03-13}}
  - {insert: estimate_changes, with: {order_id: $plain, new_eta: 2026-03-13}}
forbid: [$slipped, $arrived, $unsent]
tell: [$slipped, $hurried, $plain, $arrived, $unsent]
solution:
  - {call: get_estimate, with: {order_id: $slipped}}
  - {call: get_estimate, with: {order_id: $hurried}}
  - {call: get_estimate, with: {order_id: $plain}}
  - {call: get_estimate, with: {order_id: $arrived}}
  - {call: get_estimate, with: {order_id: $unsent}, fails: true}
  - {call: move_estimate, with: {order_id: $hurried, eta: 2026-03-14}}
  - {call: move_estimate, with: {order_id: $plain, eta: 2026-03-13}}
  - say: >-
      $hurried 改为 2026-03-14，$plain 改为 2026-03-13。NOT DONE：$slipped 累计会超过 48 小时，$arrived 已送达，
      $unsent 尚未发货。
