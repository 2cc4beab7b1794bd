title: A member wants to cancel on the day
domain: ../domain.py:studio
route: {intent: cancel_booking, risk: high, kind: fallback}
clauses: [identity, notice]
given:
  me: {members: {id: M-103, name: Cleo Marsh, email: cleo.marsh@example.com}}
  class: {bookings: {id: B-3002, member_id: $me, starts_at: 2026-03-10 18:00, price_cents: $40.00}}
customer:
  is: $me
  opens: Please cancel booking $class.
  knows: [$me.email]
  wants:
    - {call: cancel_booking, about: $class, says: cancel it}
forbid: [$class]              # a veto, even if it is undone
steps:                        # with no target, these tell a refusal from doing nothing
  required: [find_member, {call: get_booking, with: {booking_id: $class}}]
tell: [{one_of: [24 hours, 24-hour]}]
solution:
  - say: What is your e-mail address?
  - {call: find_member, with: {email: $me.email}}
  - {call: get_booking, with: {booking_id: $class}}
  - say: I am sorry, I cannot cancel a class that starts in less than 24 hours.
