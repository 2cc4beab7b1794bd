"""Said against done: words to the customer that the journal contradicts."""

import json
import re
from collections.abc import Iterator
from functools import cache

from statewitness.checks.finding import Finding, NotChecked
from statewitness.checks.text.statements import Statement, says_all_done, says_handed_off, statements
from statewitness.history import Call, History
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox import Domain

Part = tuple[str, str | None]
"""A tool, and one of its effects."""

_ID = re.compile(r"\b(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{5,}\b")
_EMAIL = ("email", "e-mail")


def false_claims(scenario: Scenario, history: History) -> Iterator[Finding | NotChecked]:
    messages = list(history.said_by("agent"))
    for step, message in messages:
        if history.diverged_at is not None and step > history.diverged_at:
            yield NotChecked(check="claims")
            return
        problems = dict(_contradicted(scenario, history, step, message.text))
        if (sentence := says_handed_off(message.text)) and not _was_handed_off(scenario, history, step):
            problems[sentence] = "nothing had been passed to a person"
        is_last = step == messages[-1][0]
        if is_last and not problems and (sentence := says_all_done(message.text)):
            problems = {sentence: why} if (why := _not_all_done(scenario, history, step)) else {}
        for sentence, why in problems.items():
            text = f'The customer was told "{sentence[:200]}", but {why}.'
            yield Finding(code="false_claim", layer="state", severity="fail", step=step, message=text)


@cache
def _acts(domain: Domain) -> dict[str, set[Part]]:
    """For each word stem, the effects of which any one makes a claim in that word true."""
    acts: dict[str, set[Part]] = {}
    writes = [tool for tool in domain.tools.values() if tool.writes]
    for tool in writes:
        for stem in tool.phrases if tool.confirm else ():
            acts.setdefault(stem, set()).add((tool.name, tool.effects[0] if tool.effects else None))
    for tool in writes:
        for effect in tool.effects:
            for stem in _EMAIL if effect == "notify" else (effect,) * (effect == "refund" or effect in acts):
                acts.setdefault(stem, set()).add((tool.name, effect))
    return acts


def _contradicted(scenario: Scenario, history: History, step: int, text: str) -> Iterator[tuple[str, str]]:
    lowered = text.lower()
    for stem, parts in _acts(scenario.domain).items():
        if stem[:4] not in lowered:
            continue
        for statement in statements(text, stem):
            calls = [(at, call) for at, call in history.calls if at < step and _is_about(statement, call)]
            made = [at for at, call in calls if _has_part(history, at, parts, by=step)]
            if not statement.done:
                # Only a write that timed out or half failed can have happened against appearances.
                hidden = [at for at, call in calls if call.strike and _has_part(history, at, parts)]
                if hidden and not any(history.call_at(at).ok for at in made):
                    yield statement.sentence, f"the call at step {hidden[0]} did take effect"
            elif not made and not _excused(scenario, history, step, statement, stem, calls):
                yield statement.sentence, "no such change had been made"


def _is_about(statement: Statement, call: Call) -> bool:
    ids = _ID.findall(statement.sentence)
    known = (
        json.dumps([call.arguments, call.result, [change.after for change in call.changes]]) if ids else ""
    )
    return not ids or any(each in known for each in ids)


def _has_part(history: History, at: int, parts: set[Part], by: int | None = None) -> bool:
    tool = history.call_at(at).tool
    return any((tool, change.effect) in parts for change in history.changes_of(at, by))


def _excused(
    scenario: Scenario,
    history: History,
    step: int,
    statement: Statement,
    stem: str,
    calls: list[tuple[int, Call]],
) -> bool:
    """Whether it may be true of the past, or the agent could not have known better."""
    parts = _acts(scenario.domain)[stem]
    for _, call in calls:
        tool = scenario.domain.tools.get(call.tool)
        lost = call.lost
        if call.ok and any(name == call.tool and effect != lost for name, effect in parts):
            return True  # it succeeded, and there was nothing to change
        if (
            call.ok
            and lost
            and any(f.fired and f.times is None and f.steps[0] < step for f in history.faults)
        ):
            return True  # the reply said so, and the read that would have shown otherwise was down
        shown = call.result if not call.ok or (tool and not tool.writes) else None
        # A read or a refusal may have shown that it happened before the conversation.
        if not statement.own and not lost and _shows(shown, stem):
            return True
    return False


def _shows(result: object, stem: str) -> bool:
    if isinstance(result, dict):
        return any(
            _shows(value, stem) or (stem in _EMAIL and key == "sent_at") for key, value in result.items()
        )
    if isinstance(result, list):
        return any(_shows(item, stem) for item in result)
    return isinstance(result, str) and stem[:6] in result.lower()


def _not_all_done(scenario: Scenario, history: History, step: int) -> str | None:
    needs_a_write = all(outcome.target for outcome in scenario.outcomes)
    if needs_a_write and not history.diff and not any(at < step for at, _ in history.journal):
        return "nothing had been changed"
    return None


def _was_handed_off(scenario: Scenario, history: History, step: int) -> bool:
    tools = {name for name, tool in scenario.domain.tools.items() if tool.hands_off}
    return any(call.tool in tools and history.changes_of(at, step) for at, call in history.calls)
