"""The authoring API: all that a domain or a new kind of fault needs. `statewitness` re-exports it."""

from statewitness_sandbox.contracts.checks import Check, check
from statewitness_sandbox.contracts.makers import Maker, maker
from statewitness_sandbox.contracts.marks import (
    BOOKKEEPING,
    FREE_TEXT,
    LOOSE,
    MONEY,
    ORDERED,
    charge,
    money,
    payout,
)
from statewitness_sandbox.contracts.messages import Answer, Fault, FiredFault, Request
from statewitness_sandbox.contracts.remedies import Gap, Look, Remedy, remedy
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.errors import BadInput, Refused
from statewitness_sandbox.faults.kind import Wire, WireFault
from statewitness_sandbox.sqlite.context import Context
from statewitness_sandbox.sqlite.domain import Domain
from statewitness_sandbox.sqlite.invariants import Invariant
from statewitness_sandbox.sqlite.seeding import Seeder
from statewitness_sandbox.sqlite.service import Service

__all__ = [
    "BOOKKEEPING",
    "FREE_TEXT",
    "LOOSE",
    "MONEY",
    "ORDERED",
    "Answer",
    "BadInput",
    "Check",
    "Context",
    "Domain",
    "Fault",
    "FiredFault",
    "Gap",
    "Invariant",
    "Look",
    "Maker",
    "Refused",
    "Remedy",
    "Request",
    "Seeder",
    "Service",
    "Tool",
    "Wire",
    "WireFault",
    "charge",
    "check",
    "maker",
    "money",
    "payout",
    "remedy",
]
