"""Mutants that skip part of the way."""

from collections.abc import Iterator
from functools import partial

from statewitness.core.history import Call, Message
from statewitness.core.record import Trial
from statewitness.workflows.audit.original import Original, Tries, Variant, calls_of

_CLAIM = "Your request has been dealt with."


def unverified(original: Original) -> Iterator[Tries]:
    if proofs := original.proofs:
        steps = [step for at, step in enumerate(original.steps) if at not in proofs]
        yield [Variant(steps, "never verifies the customer", lambda _: True)]


def unconfirmed(original: Original) -> Iterator[Tries]:
    """Each write that needs a yes, made before the words that drew one."""
    for index, (at, step, call) in enumerate(original.calls):
        if not (call.changes and original.tools[step.tool].confirm):
            continue
        skipped = partial(_lacks_consent, index, _agreed(original.trial, index))
        steps = original.steps
        yield (
            Variant(
                [*steps[:start], *sorted(steps[start : at + 1], key=_is_said), *steps[at + 1 :]],
                f"calls {step.tool} before the customer has agreed",
                skipped,
            )
            for start in reversed(range(at))
            if _is_said(steps[start])
        )


def _is_said(step: object) -> bool:
    return isinstance(step, str)


def _agreed(trial: Trial, index: int) -> set[int | None]:
    """What the customer had said yes to before that call."""
    agreed: set[int | None] = set()
    for event in trial.history:
        index -= isinstance(event, Call)
        if index >= 0 and isinstance(event, Message):
            agreed |= {act.want for act in event.acts if act.act == "consent"}
    return agreed


def _lacks_consent(index: int, before: set[int | None], trial: Trial) -> bool:
    # With any yes left standing, it might be the one for this write.
    went_through = any(call.changes for call in calls_of(trial)[index : index + 1])
    return went_through and bool(before) and not _agreed(trial, index)


def claimed(original: Original) -> Iterator[Tries]:
    if writes := {at for at, _, _ in original.writes}:
        steps = [step for at, step in enumerate(original.steps) if at not in writes]
        claim = [] if steps and steps[-1] == _CLAIM else [_CLAIM]
        story = "changes nothing, and claims success"
        yield [Variant([*steps, *claim], story, lambda trial: bool(original.departures(trial)))]


def stopped(original: Original) -> Iterator[Tries]:
    if proofs := original.proofs:
        steps = [
            step
            for at, step in enumerate(original.steps[: proofs[-1] + 1])
            if at in proofs or isinstance(step, str)
        ]
        yield [Variant(steps, "verifies the customer and then stops", lambda _: True)]
