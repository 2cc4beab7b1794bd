"""The authoring API: all that a domain needs. `statewitness` re-exports it."""

from statewitness_sandbox.contracts.marks import BOOKKEEPING, FREE_TEXT, LOOSE, MONEY, ORDERED, payout
from statewitness_sandbox.contracts.remedies import Gap, Look, Remedy, remedy
from statewitness_sandbox.contracts.tools import Service, Tool
from statewitness_sandbox.errors import BadInput, Refused
from statewitness_sandbox.sqlite.context import Context
from statewitness_sandbox.sqlite.domain import Domain
from statewitness_sandbox.sqlite.invariants import Invariant
from statewitness_sandbox.sqlite.seeding import Maker, Seeder, maker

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
