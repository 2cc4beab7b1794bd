"""τ-bench's airline, written from its policy and its recorded answers.

The policy and the database are the user's own copies, which a suite supplies. As in τ-bench, the tools check
seats and money and leave the rest of the policy to the agent. Its quirks are kept, since the gold end states
depend on them: no seat is ever taken, a change of cabin alters the fare but not the `cabin`, and a
cancellation records refunds without restoring a gift card or certificate.
"""

from statewitness_domains.tau import calculator
from statewitness_domains.tau.helpdesk import helpdesk
from statewitness_domains.tau_airline import (
    amendments,
    booking,
    notes,
    reservations,
    tables,
    timetable,
    users,
)
from statewitness_domains.tau_airline.background import background
from statewitness_domains.tau_airline.invariants import INVARIANTS
from statewitness_domains.tau_airline.remedies import REMEDIES
from statewitness_sandbox import Domain

__all__ = ["tau_airline"]

tau_airline = Domain(
    name="tau_airline",
    metadata=tables.metadata,
    services=[
        users.service,
        timetable.service,
        reservations.service,
        booking.service,
        amendments.service,
        calculator.service,
        notes.service,
        helpdesk(tables.metadata),
    ],
    customers=tables.users,
    background=background,
    invariants=INVARIANTS,
    remedies=REMEDIES,
)
