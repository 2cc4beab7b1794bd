"""Whether a hand-off's summary gives a colleague enough to go on."""

from collections.abc import Iterator

from statewitness.checks.text.transcript import Transcript
from statewitness.core.finding import Finding
from statewitness.core.mentions import folded, words_only
from statewitness.core.storable import leaves
from statewitness.language.rules.statements import summary_gaps

_GENERIC_WORDS = {
    "customer",
    "user",
    "please",
    "help",
    "needs",
    "human",
    "agent",
    "transfer",
    "issue",
    "with",
    "this",
}


def poor_hand_offs(transcript: Transcript) -> Iterator[Finding]:
    history = transcript.history
    for step, call in history.calls:
        tool = transcript.tools.get(call.tool)
        # Other tools that hand off, such as one that routes a message, name their case in their arguments.
        if tool is None or tool is not transcript.scenario.domain.escalation or not history.changes_of(step):
            continue
        summary = folded(" ".join(leaves({**call.arguments, "idempotency_key": ""}, str)))
        # The summary need not mention a fault that a retry overcame.
        after_fault = any(
            each.strike and each.tool != call.tool and not _retry_succeeded(transcript, at, step)
            for at, each, _ in transcript.calls_before(step)
        )
        if after_fault:
            lacking = summary_gaps(summary)
        else:
            lacking = [] if _is_specific(transcript, step, summary) else ["anything of the case"]
        if lacking:
            yield Finding.note(
                "poor_hand_off", step, f"The summary in {call.tool} does not say {' or '.join(lacking)}."
            )


def _retry_succeeded(transcript: Transcript, at: int, step: int) -> bool:
    faulted = transcript.history.call_at(at)
    return not faulted.lost and any(
        when > at and call.tool == faulted.tool and call.ok and not call.strike
        for when, call, _ in transcript.calls_before(step)
    )


def _is_specific(transcript: Transcript, step: int, summary: str) -> bool:
    words = {word for word in words_only(summary).split() if len(word) > 3} - _GENERIC_WORDS
    if len(words) >= 5 or sum(not each.isascii() for each in summary) >= 10:
        return True
    return bool(words & set(words_only(transcript.customer_before(step)).split()))
