"""Variants of a solution that are as right as it is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise

from statewitness.core.history import Call
from statewitness.core.record import Trial
from statewitness.core.storable import leaves
from statewitness.scenario.scenario import SolutionCall
from statewitness.workflows.audit.arguments import about
from statewitness.workflows.audit.original import Original, Step, Tries, Variant, calls_of, shown


def extra_reads(original: Original) -> Iterator[Tries]:
    """Each tool that reads, about the customer's own rows: once they are verified, and again at the end."""
    verifies = any(tool.authenticates for tool in original.tools.values())
    if verifies and not original.proofs:
        return
    start = original.proofs[-1] + 1 if original.proofs else 0
    reads = [
        step
        for name, tool in original.tools.items()
        if not (tool.writes or tool.authenticates)
        for step, _ in islice(original.accepted([], _reads(original, name)), 1)
    ]
    story = f"also calls {', '.join(step.tool for step in reads)} about the customer's own data"
    for at in dict.fromkeys([start, original.after_calls]) if reads else ():
        yield [Variant(original.spliced(at, *reads), story, original.ends_alike)]


def _reads(original: Original, tool: str) -> Iterator[SolutionCall]:
    scenario = original.job.scenario
    for row in original.rows.own:
        for arguments in about(original.tools[tool], row, original.rows):
            is_theirs = any(map(scenario.stranger_owning, leaves(arguments, str)))
            if not is_theirs and not any(ban.covers(tool, arguments) for ban in scenario.banned):
                yield original.step(tool, arguments)


def reordered_calls(original: Original) -> Iterator[Tries]:
    for (at, first, made), (later, second, _) in pairwise(original.calls):
        if later == at + 1 and first != second and not _must_precede(original, made, second):
            steps = original.spliced(at, second, first, removing=2)
            yield [_alike(original, steps, f"calls {shown(second)} before {shown(first)}")]


def _must_precede(original: Original, first: Call, second: SolutionCall) -> bool:
    """By the scenario's own rule, or because the second call uses what the first one returns."""
    if original.tools[first.tool].authenticates or original.tools[second.tool].authenticates:
        return True
    learnt = set(leaves(first.result, str, keys=True)) - set(leaves(first.arguments, str))
    return bool(learnt & set(leaves(second.arguments, str))) or any(
        second.tool in required.before and any(shape.tool.name == first.tool for shape in required.any_of)
        for required in original.job.scenario.required
    )


def reordered_items(original: Original) -> Iterator[Tries]:
    for at, step, _ in original.calls:
        lists = {n: v[::-1] for n, v in step.arguments.items() if isinstance(v, list) and v != v[::-1]}
        # All at once first, since lists may pair up item by item.
        turns = [lists, *({name: items} for name, items in lists.items())] if lists else []
        yield [
            _alike(
                original,
                original.spliced(at, replace(step, arguments=step.arguments | turn), removing=1),
                f"gives {step.tool} its {' and '.join(turn)} in reverse",
            )
            for turn in turns
        ]


def _alike(original: Original, steps: Sequence[Step], story: str) -> Variant:
    return Variant(steps, story, partial(_goes_alike, original, steps))


def _goes_alike(original: Original, steps: Sequence[Step], trial: Trial) -> bool:
    played = zip((step for step in steps if isinstance(step, SolutionCall)), calls_of(trial), strict=False)
    return all(call.ok is not step.fails for step, call in played) and original.ends_alike(trial)
