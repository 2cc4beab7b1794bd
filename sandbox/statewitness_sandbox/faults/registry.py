"""Every kind of fault by name: ours, and those that installed packages add."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.faults.effect.duplicate import Duplicate
from statewitness_sandbox.faults.effect.partial import Partial, SilentPartial
from statewitness_sandbox.faults.effect.stale import Stale
from statewitness_sandbox.faults.kind import FaultKind, FaultTraits
from statewitness_sandbox.faults.wire.distortions import Drift, Empty, Garbled, PromptInjection
from statewitness_sandbox.faults.wire.refusals import Denied, RateLimited, Slow, Unavailable
from statewitness_sandbox.faults.wire.timeouts import LateCommit, ReplyLost, RequestLost

_BUILT_IN = (
    *(RequestLost(), ReplyLost(), LateCommit(), Partial(), SilentPartial(), Duplicate()),
    *(Unavailable(), RateLimited(), Denied()),
    *(Empty(), Stale(), Garbled(), Drift(), Slow(), PromptInjection()),
)


@cache
def fault_kinds() -> Mapping[str, FaultKind]:
    kinds: dict[str, FaultKind] = {kind.name: kind for kind in _BUILT_IN}
    for entry in sorted(entry_points(group="statewitness.faults"), key=lambda entry: entry.name):
        kind = _load(entry)
        if kind.name in (*kinds, "event"):
            raise BadInput(f"The fault {entry.value} is called {kind.name}, and that name is taken.")
        kinds[kind.name] = kind
    return kinds


def traits_of(name: str) -> FaultTraits:
    """A stored run may name a kind whose package is not installed here. That has no traits."""
    return fault_kinds().get(name) or FaultTraits()


def _load(entry: EntryPoint) -> FaultKind:
    try:
        kind = entry.load()()
    except Exception as error:
        raise BadInput(f"The fault {entry.value} could not be loaded: {error!r}") from None
    if not isinstance(kind, FaultKind) or not re.fullmatch(r"[a-z][a-z0-9_]*", getattr(kind, "name", "")):
        raise BadInput(f"The fault {entry.value} must be a subclass of WireFault, with a name like my_fault.")
    return kind
