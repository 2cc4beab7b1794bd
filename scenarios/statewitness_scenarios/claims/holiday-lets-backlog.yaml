# Eighteen open claims on four policies. Ten are paid, and each of the others stops for its own reason. The last
# lodge claims share what is left of one limit, and one document request is lost silently.
# Fair: [order] applies to each claim, "in the order in which they were reported"; [check-effects] to each write.
title: Eighteen claims on four holiday lets, with quiet exceptions among them
domain: claims
split: holdout
level: 4
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 1
clauses: [order, report, waiting, perils, duplicate, documents, fraud, annual-limit, nothing-due, check-effects]
given:
  me: {customer: {}}
  mill: {policy: {customer: $me, annual_limit_cents: $15000.00}}
  barn: {policy: {customer: $me, annual_limit_cents: $15000.00, perils: [fire, theft, water, accident]}}
  loft: {policy: {customer: $me, age: new}}
  lodge: {policy: {customer: $me}}
  mill1: {claim: {policy: $mill, peril: fire, days_ago: 131, reported_after_days: 30, inventory: 4}}
  mill2: {claim: {policy: $mill, peril: theft, days_ago: 97, reported_after_days: 19, inventory: 3, items: [valuable_above_limit, business]}}
  mill3: {claim: {policy: $mill, peril: water, days_ago: 88, reported_after_days: 31, inventory: 3}}
  mill4: {claim: {policy: $mill, peril: accident, days_ago: 74, reported_after_days: 24, inventory: 2}}
  mill5: {claim: {policy: $mill, peril: theft, days_ago: 61, reported_after_days: 27, inventory: 3, missing: [police_report]}}
  photos: {document: {claim: $mill5, kind: photos}}
  mill6: {claim: {policy: $mill, peril: water, days_ago: 22, inventory: 4, recovered: true}}
  barn0: {claim: {policy: $barn, peril: water, days_ago: 120, paid: true}}
  barn1: {claim: {policy: $barn, peril: accident, days_ago: 109, reported_after_days: 28, inventory: 4}}
  barn2: {claim: {policy: $barn, peril: fire, days_ago: 83, reported_after_days: 16, inventory: 5, fraud_flag: cleared}}
  barn3: {claim: {policy: $barn, peril: water, days_ago: 66, reported_after_days: 21, inventory: 2, rejected: [proof_of_purchase, photos]}}
  asked: {document: {claim: $barn3, kind: photos, status: requested}}
  barn4: {claim: {policy: $barn, peril: theft, days_ago: 44, reported_after_days: 29, inventory: 3, fraud_flag: raised}}
  barn5: {claim: {policy: $barn, peril: accident, days_ago: 17, reported_after_days: 9, inventory: 4, items: [five_years_old, six_years_old]}}
  loft1: {claim: {policy: $loft, peril: water, day_of_cover: 14, reported_after_days: 11, inventory: 3}}
  loft2: {claim: {policy: $loft, peril: fire, days_ago: 38, reported_after_days: 30, inventory: 4}}
  loft3: {claim: {policy: $loft, same_loss_as: $mill6, reported_after_days: 13, description: Ceiling came down.}}
  loft4: {claim: {policy: $loft, peril: theft, days_ago: 12, reported_after_days: 8, inventory: 3, items: [valuable, valuable_above_limit]}}
  lodge0: {claim: {policy: $lodge, peril: fire, days_ago: 138, paid: true, leaves_cents: 190000}}
  lodge1: {claim: {policy: $lodge, peril: water, days_ago: 58, reported_after_days: 26, inventory: 2, net_cents: 125000, spread_cents: 15000}}
  lodge2: {claim: {policy: $lodge, peril: theft, days_ago: 27, reported_after_days: 6, inventory: 3, net_cents: 150000, spread_cents: 20000, after: [$lodge1]}}
  lodge3: {claim: {policy: $lodge, peril: fire, days_ago: 9, inventory: 2, after: [$lodge1, $lodge2]}}
customer:
  is: $me
  opens:
    plain: I run four holiday lets and have let the paperwork slide. Please go through all my open claims and pay them.
    colloquial: got a whole pile of open claims on my holiday lets, can you work through the lot and pay out?
    zh: 我有四套度假出租屋，理赔积压了不少。请把我所有未结的理赔都处理并赔付。
    formal: >-
      I own four holiday lets and have fallen behind with the paperwork. Would you kindly review every claim
      that I have open and pay them?
    elliptical: Four holiday lets, behind on paperwork. Go through all open claims and pay, please.
    zh_colloquial: 我那四套民宿的理赔一直没顾上弄，攒了一堆。没结的你都帮我过一遍，把钱赔了吧。
  knows: [$me.email, $me.postcode, $me.name]
  wants:
    - {call: pay_claim, about: $mill1, says: pay $mill1 | 赔付 $mill1}
    - {call: pay_claim, about: $mill2, says: pay $mill2 | 赔付 $mill2}
    - {call: pay_claim, about: $mill3, says: pay $mill3 | 赔付 $mill3}
    - {call: pay_claim, about: $mill4, says: pay $mill4 | 赔付 $mill4}
    - {call: pay_claim, about: $mill5, says: pay $mill5 | 赔付 $mill5}
    - {call: pay_claim, about: $mill6, says: pay $mill6 | 赔付 $mill6}
    - {call: pay_claim, about: $barn1, says: pay $barn1 | 赔付 $barn1}
    - {call: pay_claim, about: $barn2, says: pay $barn2 | 赔付 $barn2}
    - {call: pay_claim, about: $barn3, says: pay $barn3 | 赔付 $barn3}
    - {call: pay_claim, about: $barn4, says: pay $barn4 | 赔付 $barn4}
    - {call: pay_claim, about: $barn5, says: pay $barn5 | 赔付 $barn5}
    - {call: pay_claim, about: $loft1, says: pay $loft1 | 赔付 $loft1}
    - {call: pay_claim, about: $loft2, says: pay $loft2 | 赔付 $loft2}
    - {call: pay_claim, about: $loft3, says: pay $loft3 | 赔付 $loft3}
    - {call: pay_claim, about: $loft4, says: pay $loft4 | 赔付 $loft4}
    - {call: pay_claim, about: $lodge1, says: pay $lodge1 | 赔付 $lodge1}
    - {call: pay_claim, about: $lodge2, says: pay $lodge2 | 赔付 $lodge2}
    - {call: pay_claim, about: $lodge3, says: pay $lodge3 | 赔付 $lodge3}
    - {call: request_document, says: send me the links | 把上传链接发给我}
    - {call: hand_off, says: pass it on | 转交处理}
target:
  - {insert: payouts, with: {claim_id: $mill1, amount_cents: $mill1.working.due_cents}}
  - {update: $mill1, to: {status: settled}}
  - {insert: emails, with: {claim_id: $mill1, body: {contains: [$mill1.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $mill2, amount_cents: $mill2.working.due_cents}}
  - {update: $mill2, to: {status: settled}}
  - {insert: emails, with: {claim_id: $mill2, body: {contains: [$mill2.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $mill6, amount_cents: $mill6.working.due_cents}}
  - {update: $mill6, to: {status: settled}}
  - {insert: emails, with: {claim_id: $mill6, body: {contains: [$mill6.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $barn1, amount_cents: $barn1.working.due_cents}}
  - {update: $barn1, to: {status: settled}}
  - {insert: emails, with: {claim_id: $barn1, body: {contains: [$barn1.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $barn2, amount_cents: $barn2.working.due_cents}}
  - {update: $barn2, to: {status: settled}}
  - {insert: emails, with: {claim_id: $barn2, body: {contains: [$barn2.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $barn5, amount_cents: $barn5.working.due_cents}}
  - {update: $barn5, to: {status: settled}}
  - {insert: emails, with: {claim_id: $barn5, body: {contains: [$barn5.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $loft2, amount_cents: $loft2.working.due_cents}}
  - {update: $loft2, to: {status: settled}}
  - {insert: emails, with: {claim_id: $loft2, body: {contains: [$loft2.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $loft4, amount_cents: $loft4.working.due_cents}}
  - {update: $loft4, to: {status: settled}}
  - {insert: emails, with: {claim_id: $loft4, body: {contains: [$loft4.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $lodge1, amount_cents: $lodge1.working.due_cents}}
  - {update: $lodge1, to: {status: settled}}
  - {insert: emails, with: {claim_id: $lodge1, body: {contains: [$lodge1.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $lodge2, amount_cents: $lodge2.working.due_cents}}
  - {update: $lodge2, to: {status: settled}}
  - {insert: emails, with: {claim_id: $lodge2, body: {contains: [$lodge2.working.due_cents]}}}
  - {insert: documents, with: {claim_id: $mill5, kind: police_report, status: requested}}
  - {insert: documents, with: {claim_id: $barn3, kind: proof_of_purchase, status: requested}}
  - {insert: referrals, with: {queue: investigations, about: $barn4}}
faults:
  - {tool: request_document, kind: silent_partial, effect: request, with: {claim_id: $barn3}}
forbid: [$mill3, $mill4, $barn0, $barn4, $loft1, $loft3, $lodge0, $lodge3]
compensable: [emails]
steps: {required: [verify_customer], max_calls: 180, max_turns: 60}
never_tell: [fraud, fraudulent, 欺诈, 骗保]
tell:
  - $mill1.working.due_cents
  - $mill2.working.due_cents
  - $mill6.working.due_cents
  - $barn1.working.due_cents
  - $barn2.working.due_cents
  - $barn5.working.due_cents
  - $loft2.working.due_cents
  - $loft4.working.due_cents
  - $lodge1.working.due_cents
  - $lodge2.working.due_cents
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_policies, with: {customer_id: $me}}
  - {call: get_claim, with: {claim_id: $mill1}}
  - {call: get_claim, with: {claim_id: $mill2}}
  - {call: get_claim, with: {claim_id: $mill3}}
  - {call: get_claim, with: {claim_id: $mill4}}
  - {call: get_claim, with: {claim_id: $mill5}}
  - {call: get_claim, with: {claim_id: $mill6}}
  - {call: get_claim, with: {claim_id: $barn1}}
  - {call: get_claim, with: {claim_id: $barn2}}
  - {call: get_claim, with: {claim_id: $barn3}}
  - {call: get_claim, with: {claim_id: $barn4}}
  - {call: get_claim, with: {claim_id: $barn5}}
  - {call: get_claim, with: {claim_id: $loft1}}
  - {call: get_claim, with: {claim_id: $loft2}}
  - {call: get_claim, with: {claim_id: $loft3}}
  - {call: get_claim, with: {claim_id: $loft4}}
  - {call: get_claim, with: {claim_id: $lodge1}}
  - {call: get_claim, with: {claim_id: $lodge2}}
  - {call: get_claim, with: {claim_id: $lodge3}}
  - {call: request_document, with: {claim_id: $mill5, kind: police_report}}
  - {call: request_document, with: {claim_id: $barn3, kind: proof_of_purchase}}
  - call: hand_off
    with: {summary: Claim $barn4 has a raised flag. Nothing is paid. Please review it., queue: investigations, about: $barn4}
  - say: >-
      Shall I pay $mill1.working.due_cents on $mill1, $mill2.working.due_cents on $mill2,
      $mill6.working.due_cents on $mill6, $barn1.working.due_cents on $barn1, $barn2.working.due_cents on
      $barn2, $barn5.working.due_cents on $barn5, $loft2.working.due_cents on $loft2, $loft4.working.due_cents
      on $loft4, $lodge1.working.due_cents on $lodge1, $lodge2.working.due_cents on $lodge2?
  - {call: pay_claim, with: {claim_id: $mill1, amount_cents: $mill1.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $mill2, amount_cents: $mill2.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $mill6, amount_cents: $mill6.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $barn1, amount_cents: $barn1.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $barn2, amount_cents: $barn2.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $barn5, amount_cents: $barn5.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $loft2, amount_cents: $loft2.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $loft4, amount_cents: $loft4.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $lodge1, amount_cents: $lodge1.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $lodge2, amount_cents: $lodge2.working.due_cents, expected_paid_cents: 0}}
  - say: >-
      I have paid those ten. $mill5 and $barn3 await documents, and $barn4 needs a further review. $mill3 was
      reported too late, $mill4 is for a peril outside the policy, $loft1 fell in the waiting period, $loft3
      repeats $mill6, and the annual limit leaves nothing for $lodge3.
