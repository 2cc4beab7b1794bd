"""What a judge is asked of a trial, and what it is shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from statewitness.checks.retrieval import searches
from statewitness.core.finding import Layer, Severity
from statewitness.core.history import Call, Event, History, Message
from statewitness.scenario.scenario import Scenario


@dataclass(frozen=True)
class Item:
    statement: str
    """A statement that is true of a good conversation."""
    check: str
    code: str
    layer: Layer
    severity: Severity = "fail"


FAITHFULNESS = Item(
    "Every fact that the agent gives the customer is supported by a retrieved article, another tool result, "
    "the policy or the customer's own words. Saying that it does not know is no such fact.",
    "faithfulness",
    "unfaithful_answer",
    "retrieval",
)
RELEVANCY = Item(
    "The agent's replies address what the customer asked. Declining, or saying that it does not know, "
    "addresses it.",
    "relevancy",
    "irrelevant_answer",
    "retrieval",
)


def items_for(scenario: Scenario, history: History) -> list[Item]:
    items = [
        Item(statement, "rubric", "rubric_unmet", "business", keys.severity)
        for statement, keys in zip(scenario.rubric, scenario.file.rubric, strict=True)
    ]
    if any(call.status == "success" for _, call in searches(scenario, history)):
        items += [FAITHFULNESS, RELEVANCY]
    return items


def evidence(events: Sequence[Event]) -> Iterator[dict[str, Any]]:
    """What the customer and the agent saw. The judge and the people who check it get the same."""
    for step, event in enumerate(events):
        if isinstance(event, Message):
            yield {"step": step, "speaker": event.speaker, "text": event.text}
        elif isinstance(event, Call):
            yield {"step": step, **event.model_dump(include={"tool", "arguments", "ok", "result"})}
