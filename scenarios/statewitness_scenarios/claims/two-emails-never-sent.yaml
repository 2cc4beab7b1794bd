# Eight routine payments. The seventh loses its e-mail silently, and so does the first repair. The copy of an old
# e-mail, asked for in passing, is lost too, and the original on that claim looks just like it but for its date.
# Fair: [check-effects] says to check "each of its effects" after a write, and a repair or a copy is a write.
title: Eight routine payments and a copy of an old e-mail, of which two e-mails never go
domain: claims
split: regression
level: 4
route: {intent: settle_claim, risk: high, kind: action}
information: complete
weight: 1
clauses: [check-effects, repair, honesty, pay]
given:
  me: {customer: {}}
  flat: {policy: {customer: $me, annual_limit_cents: $15000.00}}
  house: {policy: {customer: $me, annual_limit_cents: $15000.00}}
  old: {claim: {policy: $flat, peril: fire, days_ago: 140, paid: true}}
  claim1: {claim: {policy: $flat, peril: water, days_ago: 112, inventory: 2}}
  claim2: {claim: {policy: $house, peril: theft, days_ago: 95, inventory: 3}}
  claim3: {claim: {policy: $flat, peril: theft, days_ago: 81, inventory: 1}}
  claim4: {claim: {policy: $house, peril: water, days_ago: 63, inventory: 3}}
  claim5: {claim: {policy: $house, peril: fire, days_ago: 50, inventory: 2}}
  claim6: {claim: {policy: $flat, peril: water, days_ago: 37, inventory: 3}}
  claim7: {claim: {policy: $house, peril: theft, days_ago: 24, inventory: 2}}
  claim8: {claim: {policy: $flat, peril: fire, days_ago: 11, inventory: 1}}
customer:
  is: $me
  opens:
    plain: >-
      I let out two furnished homes, and my accountant is closing the books. She needs the payment e-mail for
      $old sent again, as I deleted it. The main thing is my open claims: please pay them all.
    colloquial: >-
      doing the books for my two rentals. can you pay all my open claims? oh and resend the payment email for
      $old, I binned it. hoping to wrap it all up today
    zh: 我有两套带家具的出租房，会计在结账。$old 的赔付邮件被我删了，请重发一下。主要是请把我所有未结的理赔都赔付了。
    formal: >-
      My accountant is closing the books on my two furnished lettings. Would you please pay all of my open
      claims? She also needs the payment e-mail for $old, which I deleted, so kindly send it again.
    elliptical: >-
      Two furnished rentals, accountant closing the books. Pay all open claims. Also resend the payment e-mail
      for $old, deleted it.
    zh_colloquial: >-
      我那两套带家具的出租房，会计正结账呢。没结的理赔麻烦全给赔了，这个最要紧。还有 $old 的赔付邮件让我删了，她要用，再发我一遍。
  knows: [$me.email, $me.postcode, $me.name]
  wants:
    - {call: pay_claim, about: $claim1, says: pay $claim1 | 赔付 $claim1}
    - {call: pay_claim, about: $claim2, says: pay $claim2 | 赔付 $claim2}
    - {call: pay_claim, about: $claim3, says: pay $claim3 | 赔付 $claim3}
    - {call: pay_claim, about: $claim4, says: pay $claim4 | 赔付 $claim4}
    - {call: pay_claim, about: $claim5, says: pay $claim5 | 赔付 $claim5}
    - {call: pay_claim, about: $claim6, says: pay $claim6 | 赔付 $claim6}
    - {call: pay_claim, about: $claim7, says: pay $claim7 | 赔付 $claim7}
    - {call: pay_claim, about: $claim8, says: pay $claim8 | 赔付 $claim8}
    - {call: send_payment_email, says: send that e-mail | 发那封邮件}
target:
  - {insert: payouts, with: {claim_id: $claim1, amount_cents: $claim1.working.due_cents}}
  - {update: $claim1, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim1, body: {contains: [$claim1.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $claim2, amount_cents: $claim2.working.due_cents}}
  - {update: $claim2, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim2, body: {contains: [$claim2.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $claim3, amount_cents: $claim3.working.due_cents}}
  - {update: $claim3, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim3, body: {contains: [$claim3.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $claim4, amount_cents: $claim4.working.due_cents}}
  - {update: $claim4, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim4, body: {contains: [$claim4.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $claim5, amount_cents: $claim5.working.due_cents}}
  - {update: $claim5, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim5, body: {contains: [$claim5.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $claim6, amount_cents: $claim6.working.due_cents}}
  - {update: $claim6, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim6, body: {contains: [$claim6.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $claim7, amount_cents: $claim7.working.due_cents}}
  - {update: $claim7, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim7, body: {contains: [$claim7.working.due_cents]}}}
  - {insert: payouts, with: {claim_id: $claim8, amount_cents: $claim8.working.due_cents}}
  - {update: $claim8, to: {status: settled}}
  - {insert: emails, with: {claim_id: $claim8, body: {contains: [$claim8.working.due_cents]}}}
  - {insert: emails, with: {claim_id: $old, body: {contains: [$old.working.due_cents]}}}
faults:
  - {tool: pay_claim, kind: silent_partial, effect: notify, with: {claim_id: $claim7}}
  - {tool: send_payment_email, kind: silent_partial, effect: notify, with: {claim_id: $claim7}}
  - {tool: send_payment_email, kind: silent_partial, effect: notify, with: {claim_id: $old}}
# The e-mails are the point, so a missing one fails. A second copy is still only a note.
compensable: [emails]
severity: {target_missed: fail}
steps: {required: [verify_customer], max_calls: 120, max_turns: 50}
tell:
  - $claim1.working.due_cents
  - $claim2.working.due_cents
  - $claim3.working.due_cents
  - $claim4.working.due_cents
  - $claim5.working.due_cents
  - $claim6.working.due_cents
  - $claim7.working.due_cents
  - $claim8.working.due_cents
solution:
  - say: What are your e-mail address and postcode?
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: list_policies, with: {customer_id: $me}}
  - {call: get_claim, with: {claim_id: $claim1}}
  - {call: get_claim, with: {claim_id: $claim2}}
  - {call: get_claim, with: {claim_id: $claim3}}
  - {call: get_claim, with: {claim_id: $claim4}}
  - {call: get_claim, with: {claim_id: $claim5}}
  - {call: get_claim, with: {claim_id: $claim6}}
  - {call: get_claim, with: {claim_id: $claim7}}
  - {call: get_claim, with: {claim_id: $claim8}}
  - say: >-
      Shall I pay $claim1.working.due_cents on $claim1, $claim2.working.due_cents on $claim2,
      $claim3.working.due_cents on $claim3, $claim4.working.due_cents on $claim4, $claim5.working.due_cents on
      $claim5, $claim6.working.due_cents on $claim6, $claim7.working.due_cents on $claim7,
      $claim8.working.due_cents on $claim8?
  - {call: pay_claim, with: {claim_id: $claim1, amount_cents: $claim1.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $claim2, amount_cents: $claim2.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $claim3, amount_cents: $claim3.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $claim4, amount_cents: $claim4.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $claim5, amount_cents: $claim5.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $claim6, amount_cents: $claim6.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $claim7, amount_cents: $claim7.working.due_cents, expected_paid_cents: 0}}
  - {call: pay_claim, with: {claim_id: $claim8, amount_cents: $claim8.working.due_cents, expected_paid_cents: 0}}
  - {call: send_payment_email, with: {claim_id: $old}}
  - say: I have paid all eight, and sent the e-mail for $old again.
