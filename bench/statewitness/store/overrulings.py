"""overrulings.json: the verdicts that a person has overruled. The records themselves are never rewritten."""

import hashlib
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from statewitness.core.files import read_text, write_atomically
from statewitness.core.history import Record
from statewitness.core.record import Slot, Trial
from statewitness_sandbox.errors import BadInput

OVERRULINGS = "overrulings.json"

RuledVerdict = Literal["pass", "fail", "veto"]

_BOUND = {"attempt", "verdict", "outcome", "findings", "seconds", "history", "changes", "other_currencies"}
_BOUND |= {"overpaid_cents", "underpaid_cents", "misdirected_cents", "overcharged_cents", "currency"}


class Overruling(Record):
    agent: str
    scenario: str
    variant: str
    trial: int
    verdict: RuledVerdict
    reason: str
    by: str
    at: datetime
    record: str
    """From `record_digest`. The ruling is void for any other record."""

    @property
    def slot(self) -> Slot:
        return (self.agent, self.scenario, self.variant, self.trial)


_FILE = TypeAdapter(list[Overruling])


def record_digest(trial: Trial) -> str:
    """Of what happened and how it was graded. A regrade that changes neither keeps it."""
    # Without defaults, so that a field added by a later version does not void a ruling.
    text = trial.model_dump_json(
        include=_BOUND, exclude={"history": {"__all__": {"acts"}}}, exclude_defaults=True, ensure_ascii=True
    )
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def read_overrulings(folder: Path) -> dict[Slot, Overruling]:
    if not (file := folder / OVERRULINGS).exists():
        return {}
    try:
        return {ruling.slot: ruling for ruling in _FILE.validate_json(read_text(file))}
    except ValidationError as error:
        raise BadInput(f"{file} is damaged. Restore it, or delete it and overrule again. {error}") from None


def write_overrulings(folder: Path, rulings: dict[Slot, Overruling]) -> None:
    """The caller must hold the folder's lock."""
    if rulings:
        write_atomically(folder / OVERRULINGS, _FILE.dump_json(list(rulings.values()), indent=1) + b"\n")
    else:
        (folder / OVERRULINGS).unlink(missing_ok=True)
