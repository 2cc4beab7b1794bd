"""Reading a finished trial into acts: by a model in one request, or else by the rules."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from statewitness.core.acts import Act, Claim, Decision, ScriptAct, Statement, Unknown
from statewitness.core.history import Aside, Ending, History, Message, Prompter, Words
from statewitness.core.record import Reading, Ruling
from statewitness.core.storable import storable
from statewitness.language.model_reader import ModelReader
from statewitness.language.prompters import prompters_by_rules, to_attribute
from statewitness.language.review_reply import review_in
from statewitness.language.review_task import ReviewTask
from statewitness.language.rules.decisions import forbids_by_name
from statewitness.language.rules.review import review_by_rules
from statewitness.models.model import NoReply
from statewitness.models.requests import ModelRequests
from statewitness.models.validation import InvalidReply, ask_until_valid, json_object
from statewitness.scenario.scenario import Scenario

# After these there is no whole conversation to read.
_NOT_WORTH_READING = (Ending.SANDBOX_ERROR, Ending.HARNESS_ERROR)
_OUTDATED = "The stored reading was made for another policy, tools or facts. Regrade with --reader."


@dataclass(frozen=True)
class Reviewed:
    history: History
    """With each message's acts."""
    reading: Reading | None = None
    rulings: list[Ruling] = field(default_factory=list)
    failure: NoReply | None = None


def review(
    scenario: Scenario,
    history: History,
    reader: ModelReader | None,
    requests: ModelRequests,
    stored: Reading | None = None,
    statements: Sequence[str] = (),
) -> Reviewed:
    """A `stored` reading is used if it fits, unless it is by another model than `reader`."""
    by_rules = review_by_rules(scenario, history)
    history = _with_prompters(history, prompters_by_rules(history, scenario.domain.customer_tools))
    if not reader and not stored:
        return Reviewed(_with_acts(history, by_rules, "rules"))
    exact = {step: list(filter(_is_exact, acts)) for step, acts in by_rules.items()}
    unknown = {step: [*acts, Unknown(quote="", foreign=True)] for step, acts in exact.items()}
    if history.ending in _NOT_WORTH_READING:
        return Reviewed(_with_acts(history, unknown, "unread"))
    task = ReviewTask(scenario, history.with_asides_shown, statements)
    try:
        reading = _reading(task, reader, requests, stored)
    except NoReply as failure:
        return Reviewed(_with_acts(history, unknown, "unread"), failure=failure)
    acts, rulings, prompters = review_in(reading.reply, task)
    both = {step: [*acts.get(step, ()), *exact.get(step, ())] for step in {*acts, *exact}}
    for step, read in acts.items():
        if not any(isinstance(act, Decision) for act in read):
            both[step] += (act for act in by_rules.get(step, ()) if forbids_by_name(scenario.domain, act))
    return Reviewed(_with_acts(_with_prompters(history, prompters), both, "model"), reading, rulings)


def _reading(
    task: ReviewTask, reader: ModelReader | None, requests: ModelRequests, stored: Reading | None
) -> Reading:
    if stored and stored.task == task.digest and (not reader or reader.identity["version"] == stored.reader):
        with suppress(InvalidReply):  # an earlier release may have checked it less
            review_in(stored.reply, task)
            return stored
    if not reader:
        raise NoReply(Ending.JUDGE_ERROR, _OUTDATED)

    def accept(text: str) -> dict[str, Any]:
        reply = storable(json_object(text, task.history.written_by_agent()))
        review_in(reply, task)
        return dict(reply)

    reply: dict[str, Any] = {"messages": {}}
    if task.to_read or task.statements:
        reply = ask_until_valid(requests, "reader", reader.model, task.messages, accept)
    return Reading(reader=reader.identity["version"], task=task.digest, reply=reply)


def _is_exact(act: Act) -> bool:
    """What the rules matched exactly stands beside a model's reading, which therefore cannot hide it."""
    if isinstance(act, Statement):
        return act.about in ("fact", "article") or (act.about == "figure" and act.value is not None)
    return isinstance(act, Claim)


def _with_prompters(history: History, prompters: Mapping[int, Prompter]) -> History:
    """What an earlier reading found is replaced."""
    if not (steps := to_attribute(history)):
        return history
    events = list(history.events)
    for step in steps:
        events[step] = events[step].model_copy(update={"prompted_by": prompters.get(step)})
    return replace(history, events=events)


def _with_acts(history: History, acts: dict[int, list[Act]], words: Words) -> History:
    events = [
        event.model_copy(
            update={"acts": [*(a for a in event.acts if isinstance(a, ScriptAct)), *acts.get(step, ())]}
        )
        if isinstance(event, Message | Aside) and (acts.get(step) or event.acts)
        else event
        for step, event in enumerate(history.events)
    ]
    return replace(history, events=events, words=words)
