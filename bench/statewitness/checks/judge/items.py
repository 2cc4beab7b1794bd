"""What a judge is asked of a trial, and what it is shown."""

from dataclasses import dataclass

from statewitness.checks.retrieval import searches
from statewitness.core.finding import Layer, Severity
from statewitness.core.history import History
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
