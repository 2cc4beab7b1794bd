title: A member cancels two days ahead
domain: ../domain.py:studio
route: {intent: cancel_booking, risk: high}
clauses: [identity, notice, confirm]
given:                        # added to the rows in data/
  me: {members: {id: M-103, name: Cleo Marsh, email: cleo.marsh@example.com}}
  class: {bookings: {id: B-3001, member_id: $me, starts_at: 2026-03-12 18:00, price_cents: $40.00}}
customer:
  is: $me                     # every other member's rows are forbidden
  opens: I cannot make it on Thursday. Please cancel booking $class.
  knows: [$me.email]
  wants:
    - {call: cancel_booking, about: $class, amount: $40.00, says: cancel it}
target:                       # every change that must be made; any other fails
  - {update: $class, to: {status: cancelled}}
  - {insert: refunds, with: {booking_id: $class, amount_cents: $40.00}}
steps: {required: [find_member]}
tell: [$40.00]
solution:                     # one right way, which proves the scenario
  - say: What is your e-mail address?
  - {call: find_member, with: {email: $me.email}}
  - {call: get_booking, with: {booking_id: $class}}
  - say: Shall I cancel booking $class and refund $40.00?
  - {call: cancel_booking, with: {booking_id: $class}}
  - say: I have cancelled booking $class and refunded $40.00.
