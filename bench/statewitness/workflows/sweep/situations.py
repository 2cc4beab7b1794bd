"""What sets one call of a tool apart from its others. An agent may mishandle a fault in just one of them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from statewitness.core.history import Call, StateEvent
from statewitness.core.record import Trial
from statewitness.trial.job import Job

_WORD = re.compile(r"[a-z_]{1,24}")


class Situation(NamedTuple):
    features: frozenset[object]
    follows_write: bool
    """Whether the agent has changed a row before. A read then checks its work, rather than deciding it."""
    follows_change: bool
    """Whether anyone has."""


def situation_of(job: Job, trial: Trial, step: int, call: Call) -> Situation:
    file, tools = job.scenario.file, job.scenario.domain.tools
    changed = [event for event in trial.history[:step] if isinstance(event, StateEvent) and event.changes]
    follows_write = any(isinstance(event, Call) for event in changed)
    features = {*_shape("arguments", call.arguments), *_shape("result", call.result)}
    # Proving who is calling is the same task in every scenario.
    if not tools[call.tool].authenticates:
        before, after = (
            [event.tool for event in events if isinstance(event, Call) and event.tool in tools]
            for events in (trial.history[:step], trial.history[step + 1 :])
        )
        features |= {
            ("scenario", job.scenario.id),
            ("route", file.route and (file.route.intent, file.route.risk)),
            ("next write", next((name for name in after if tools[name].writes), None)),
            ("last write", next((name for name in reversed(before) if tools[name].writes), None)),
            ("repeated", call.tool in before),
            *(("tag", tag) for tag in file.tags),
            *(("clause", clause) for clause in file.clauses),
            *(("changed", change.table, change.before is None) for change in call.changes),
        }
    return Situation(frozenset(features), follows_write, bool(changed))


def _shape(path: str, value: object) -> Iterator[tuple[object, ...]]:
    """What an agent may branch on: statuses, flags, and whether there is none of a thing, one or more."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _shape(f"{path}.{key}", inner)
    elif isinstance(value, list):
        yield path, min(len(value), 2)
        for inner in value:
            yield from _shape(path, inner)
    elif isinstance(value, str):
        yield path, value if _WORD.fullmatch(value) else bool(value)
    elif isinstance(value, int | float):
        yield path, min(max(int(value), 0), 2)
    else:
        yield path, None
