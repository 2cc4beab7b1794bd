"""A person's ruling on one trial's verdict, and withdrawing it."""

import shlex
from collections.abc import Collection
from datetime import UTC, datetime
from typing import get_args

from statewitness.analysis.run import Run, RunLike
from statewitness.core.masking import mask
from statewitness.core.record import Slot
from statewitness.gating.overruled import graded_as
from statewitness.store.folder import list_differences
from statewitness.store.overrulings import (
    Overruling,
    RuledVerdict,
    read_overrulings,
    record_digest,
    write_overrulings,
)
from statewitness_sandbox.errors import BadInput, unknown


def overrule(
    run: RunLike,
    scenario: str,
    *,
    verdict: RuledVerdict,
    reason: str,
    by: str,
    agent: str | None = None,
    trial: int | None = None,
    variant: str | None = None,
) -> Overruling:
    """Have every gate take one trial as a `pass`, a `fail` or a `veto`. It replaces an earlier ruling on it.

    The record and the reports' figures stay as they are. The folder's certificate is removed: see `reissue`.
    """
    if verdict not in get_args(RuledVerdict):
        raise BadInput("--verdict: " + unknown("verdict", str(verdict), get_args(RuledVerdict)))
    reason, by = (mask(" ".join(text.split())) for text in (reason, by))
    if not reason or not by:
        raise BadInput("A ruling needs --reason and --by, since the certificate shows both.")
    run = Run(Run.of(run).path)
    with run.folder.locked():
        records = {each.slot: each for each in run.trials(scenario, agent)}
        # A variant is known to users by the name that `show` prints, which has the phrasing that was drawn.
        named = [s for s, each in records.items() if variant in (None, each.variant, each.played_variant)]
        if variant is not None and records and not named:
            raise BadInput(unknown("variant", variant, dict.fromkeys(slot[2] for slot in records)))
        chosen = [slot for slot in named if trial in (None, slot[3])]
        open_to_it = [slot for slot in chosen if _may_become(graded_as(records[slot]), verdict)]
        if chosen and not open_to_it:
            raise BadInput(_why_not({graded_as(records[slot]) for slot in chosen}, verdict))
        record = records[_only(open_to_it, f"trial of {scenario} in {run.path}")]
        ruling = Overruling(
            agent=record.agent,
            scenario=scenario,
            variant=record.variant,
            trial=record.trial,
            verdict=verdict,
            reason=reason,
            by=by,
            at=datetime.now(UTC).replace(microsecond=0),
            record=record_digest(record),
        )
        _store(run, read_overrulings(run.path) | {ruling.slot: ruling})
    return ruling


def withdraw_overruling(
    run: RunLike,
    scenario: str,
    *,
    agent: str | None = None,
    trial: int | None = None,
    variant: str | None = None,
) -> Overruling:
    """Remove one ruling, void or not, and the folder's certificate with it."""
    run = Run(Run.of(run).path)
    with run.folder.locked():
        rulings = read_overrulings(run.path)
        own = [slot for slot in rulings if slot[1] == scenario]
        if not own:
            ruled = sorted({slot[1] for slot in rulings} - run.manifest.holdouts)
            raise BadInput(f"{run.path} has no such ruling: {unknown('scenario', scenario, ruled)}")
        drawn = {
            each.slot: each.played_variant for each in run.folder.read(filter(run.folder.index.get, own))
        }
        chosen = [
            slot
            for slot in own
            if agent in (None, slot[0])
            and trial in (None, slot[3])
            and variant in (None, slot[2], drawn.get(slot))
        ]
        withdrawn = rulings.pop(_only(chosen, f"ruling on {scenario} in {run.path}"))
        _store(run, rulings)
    return withdrawn


def _may_become(graded: str, verdict: str) -> bool:
    return graded not in ("error", verdict) and (graded, verdict) != ("veto", "fail")


def _why_not(graded: Collection[str], verdict: str) -> str:
    if "error" in graded:
        return "A trial that errored has no verdict to overrule. Play it again, with the same --out."
    if verdict == "fail" and "veto" in graded:
        return "That has failed already, and a veto cannot be made a lesser failure."
    return f"That is graded as a {verdict} already. To take back a ruling, use --withdraw."


def _only(slots: list[Slot], what: str) -> Slot:
    if not slots:
        raise BadInput(f"There is no such {what}.")
    if len(slots) > 1:
        choices = (shlex.join(["--agent", s[0], "--variant", s[2], "--trial", str(s[3])]) for s in slots)
        raise BadInput(f"More than one {what} fits. Choose one:{list_differences(choices)}")
    return slots[0]


def _store(run: Run, rulings: dict[Slot, Overruling]) -> None:
    run.folder.remove_certificate()
    write_overrulings(run.path, rulings)
