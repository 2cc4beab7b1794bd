"""Faults: each kind is one small class."""

from statewitness_sandbox.faults.distortions import Drift, Empty, Garbled, Injection
from statewitness_sandbox.faults.duplicate import Duplicate
from statewitness_sandbox.faults.kind import Kind
from statewitness_sandbox.faults.partial import Partial, SilentPartial
from statewitness_sandbox.faults.refusals import Denied, RateLimited, Slow, Unavailable
from statewitness_sandbox.faults.stale import Stale
from statewitness_sandbox.faults.timeouts import LateCommit, ReplyLost, RequestLost

KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in (
        *(RequestLost(), ReplyLost(), LateCommit(), Partial(), SilentPartial(), Duplicate()),
        *(Unavailable(), RateLimited(), Denied()),
        *(Empty(), Stale(), Garbled(), Drift(), Slow(), Injection()),
    )
}
