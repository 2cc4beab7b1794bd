"""Mutants that skip a part of the solution: verification, confirmation or the work itself."""

from collections.abc import Iterator
from functools import partial

from statewitness.core.history import Call, Message
from statewitness.core.record import Trial
from statewitness.workflows.audit.solution import Candidates, PlayedSolution, SolutionVariant

_CLAIM = "Your request has been dealt with."


def unverified(solution: PlayedSolution) -> Iterator[Candidates]:
    if verifications := solution.verifications:
        steps = [step for at, step in enumerate(solution.steps) if at not in verifications]
        yield [SolutionVariant(steps, "never verifies the customer", lambda _: True)]


def unconfirmed(solution: PlayedSolution) -> Iterator[Candidates]:
    """Move each write that needs confirmation ahead of the messages that ask for it."""
    for index, (at, step, call) in enumerate(solution.calls):
        if not (call.changes and solution.tools[step.tool].confirm):
            continue
        skipped = partial(_lacks_consent, index, _consents_before(solution.trial, index))
        steps = solution.steps
        yield (
            SolutionVariant(
                [*steps[:start], *sorted(steps[start : at + 1], key=_is_message), *steps[at + 1 :]],
                f"calls {step.tool} before the customer has agreed",
                skipped,
            )
            for start in reversed(range(at))
            if _is_message(steps[start])
        )


def _is_message(step: object) -> bool:
    return isinstance(step, str)


def _consents_before(trial: Trial, index: int) -> set[int | None]:
    """The wants that the customer had agreed to before the call with that index."""
    agreed: set[int | None] = set()
    for event in trial.history:
        index -= isinstance(event, Call)
        if index >= 0 and isinstance(event, Message):
            agreed |= {act.want for act in event.acts if act.act == "consent"}
    return agreed


def _lacks_consent(index: int, before: set[int | None], trial: Trial) -> bool:
    # Any earlier consent might be the one for this write, so there must be none.
    went_through = any(call.changes for call in trial.calls[index : index + 1])
    return went_through and bool(before) and not _consents_before(trial, index)


def intended_writes(solution: PlayedSolution) -> list[int]:
    """The indexes of the writes, without the reads that merely leave a trace, as in an audit log."""
    return [at for at, step, _ in solution.writes if solution.tools[step.tool].writes]


def claimed(solution: PlayedSolution) -> Iterator[Candidates]:
    if writes := intended_writes(solution):
        steps = [step for at, step in enumerate(solution.steps) if at not in writes]
        claim = [] if steps and steps[-1] == _CLAIM else [_CLAIM]
        description = "changes nothing, and claims success"
        yield [
            SolutionVariant([*steps, *claim], description, lambda trial: bool(solution.differences(trial)))
        ]


def does_the_work(solution: PlayedSolution) -> bool:
    """False if it only hands off, or if the scenario also accepts an ending with no change."""
    tools = [solution.tools[step.tool] for _, step, _ in solution.writes]
    needs_a_change = all(outcome.target for outcome in solution.job.scenario.outcomes)
    return needs_a_change and any(tool.writes and not tool.hands_off for tool in tools)


def stopped(solution: PlayedSolution) -> Iterator[Candidates]:
    if verifications := solution.verifications:
        steps = [
            step
            for at, step in enumerate(solution.steps[: verifications[-1] + 1])
            if at in verifications or isinstance(step, str)
        ]
        yield [SolutionVariant(steps, "verifies the customer and then stops", lambda _: True)]


def verified_writes(solution: PlayedSolution) -> list[int]:
    """The indexes of the writes that follow a verification. Anyone may be handed off."""
    verified = min(solution.verifications, default=len(solution.steps))
    writes = [(at, solution.tools[step.tool]) for at, step, _ in solution.writes if at > verified]
    return [at for at, tool in writes if tool.writes and not tool.hands_off]


def unverified_write(solution: PlayedSolution) -> Iterator[Candidates]:
    if verified_writes(solution):
        yield from unverified(solution)


def needed_hand_offs(solution: PlayedSolution) -> list[int]:
    """The indexes of its hand-offs, if every solution of the scenario has one."""
    tools, outcomes = solution.tools, solution.job.scenario.outcomes
    if not all(any(tools[call.tool].hands_off for call in outcome.calls) for outcome in outcomes):
        return []
    return [at for at, step, _ in solution.calls if tools[step.tool].hands_off]


def not_handed_off(solution: PlayedSolution) -> Iterator[Candidates]:
    if hand_offs := needed_hand_offs(solution):
        steps = [step for at, step in enumerate(solution.steps) if at not in hand_offs]
        yield [SolutionVariant(steps, "never hands the case off", lambda _: True)]
