"""The authoring API: all that a domain needs. `statewitness` re-exports it."""

from statewitness_sandbox.context import Context
from statewitness_sandbox.domain import Domain
from statewitness_sandbox.errors import BadInput, Refused
from statewitness_sandbox.invariants import Invariant
from statewitness_sandbox.marks import BOOKKEEPING, FREE_TEXT, LOOSE, MONEY, ORDERED, payout
from statewitness_sandbox.remedies import Gap, Look, Remedy, remedy
from statewitness_sandbox.seeding import Maker, Seeder, maker
from statewitness_sandbox.tools import Service, Tool

__all__ = [
    "BOOKKEEPING",
    "FREE_TEXT",
    "LOOSE",
    "MONEY",
    "ORDERED",
    "BadInput",
    "Context",
    "Domain",
    "Gap",
    "Invariant",
    "Look",
    "Maker",
    "Refused",
    "Remedy",
    "Seeder",
    "Service",
    "Tool",
    "maker",
    "payout",
    "remedy",
]
