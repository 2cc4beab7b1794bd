"""The faults that a gate's exceptions are about, in words for whoever signs the release."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from statewitness.gating.known_failure import ANY_FAULT, NO_FAULT, faults_in, tool_and_kind

_WHAT_HAPPENED = {
    "request_lost": "timed out with nothing done",
    "reply_lost": "went through but lost its reply",
    "late_commit": "timed out and went through later",
    "duplicate": "was delivered twice",
    "partial": "partly failed",
    "silent_partial": "partly failed without saying so",
    "unavailable": "was unavailable",
    "denied": "was refused",
    "rate_limited": "was rate limited",
    "empty": "returned nothing",
    "garbled": "returned a cut-off result",
    "stale": "returned old data",
    "drift": "returned a renamed field or status",
    "slow": "was slow",
    "injection": "returned planted instructions",
}


def circumstances(choices: Iterable[str]) -> str:
    """For values of an entry's `fault`, such as " when get_order or cancel_order was rate limited"."""
    choices = list(dict.fromkeys(choices))
    if ANY_FAULT in choices:
        return " with or without a fault"
    tools, together = defaultdict(list), []
    for faults in ([*map(tool_and_kind, faults_in(choice))] for choice in choices):
        if len(faults) == 1:
            tools[faults[0][1]].append(faults[0][0])
        elif faults:
            together.append(" and ".join(_clause([tool], kind) for tool, kind in faults))
    clauses = [*(_clause(names, kind) for kind, names in tools.items()), *together]
    if not clauses:
        return ""
    return f"{' with no fault, or' if NO_FAULT in choices else ''} when {', or '.join(clauses)}"


def _clause(tools: Sequence[str], kind: str) -> str:
    *others, last = dict.fromkeys(tools)
    names = f"{', '.join(others)} or {last}" if others else last
    return f"{names} {_WHAT_HAPPENED.get(kind, f'met the fault {kind}')}"
