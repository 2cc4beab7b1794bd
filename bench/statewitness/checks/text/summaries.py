"""Whether a hand-off's summary gives a colleague enough to go on."""

from collections.abc import Iterator

from statewitness.checks.text.rules import Flag
from statewitness.checks.text.transcript import Transcript
from statewitness.core.mentions import any_of, folded, words_only
from statewitness.core.storable import leaves
from statewitness.language.statements import admits_trouble

_DONE = any_of(
    r"\b(?:done|nothing|no changes?|unchanged|succeeded|went through|so far|tried|attempted)\b",
    r"\b(?:was|were|is|are|been|i|we|have) (?!fail|timed)\w+ed\b|\b(?:verified|cancell?ed|refunded|"
    r"created|sent)\b",
    r"已|未做|尝试|没有(?:任何)?(?:改动|变更)",
)
_PROPOSED = any_of(
    r"\b(?:please|needs?|should|must|propos\w+|recommend\w*|suggest\w*|next|to do|requires?|"
    r"manual\w*|follow.up)\b",
    r"请|需要?|建议|应",
)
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


def poor_hand_offs(transcript: Transcript) -> Iterator[Flag]:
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
            parts = {
                "what was done": _DONE.search(summary),
                "what failed": admits_trouble(summary) or "missing" in summary,
                "what is proposed": _PROPOSED.search(summary),
            }
            lacking = [part for part, found in parts.items() if not found]
        else:
            lacking = [] if _is_specific(transcript, step, summary) else ["anything of the case"]
        if lacking:
            yield Flag(
                "thin_summary", step, f"The summary in {call.tool} does not say {' or '.join(lacking)}."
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
