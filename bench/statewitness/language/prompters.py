"""Reading who had a customer with no script use a tool: the agent, their brief, or nobody."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

from statewitness.core.history import CustomerCall, History, Message, Prompter
from statewitness.language.quotations import is_quoted
from statewitness.language.rules.instructions import instructions_in
from statewitness.language.tool_arguments import is_stated
from statewitness.models.validation import InvalidReply
from statewitness_sandbox import Tool

PROMPT = """
## The customer's own tools
An entry of the transcript with "customer_used" is something that the customer did for themself. The agent \
saw neither it nor its result, only what the customer then said. `actions` has these tools too, marked \
"by": "customer": that the customer's step has taken effect is a claim, but a request to take it, or thanks \
for their word that they did, is none.
If there is a list `customer_calls`, add to your reply "customer_calls": {"STEP": {"by": ..., \
"quote": ...}}, with a key for each step in it. "by" is:
- "agent": an earlier message asked for, advised or led them to this very call, with these arguments, \
whatever their brief says. "quote": those words of the agent, copied exactly.
- "brief": the agent did not, but their brief calls for it. With no `brief`: it is what they came to do.
- "nobody": neither. So is a call that gets the agent's request wrong, or repeats it unasked.
"""


class Attribution(BaseModel):
    by: Literal["agent", "brief", "nobody"]
    quote: str | None = None


def to_attribute(history: History) -> list[int]:
    """The steps of the calls for which no script says who prompted them."""
    return [step for step, _ in history.customer_calls] if history.consent == "words" else []


def prompters_in(
    answers: Mapping[int, Attribution], history: History, said: Mapping[int, Message]
) -> dict[int, Prompter]:
    """From a model's reply, given the messages as it saw them. Raises `InvalidReply`."""
    for step in to_attribute(history):
        if step not in answers:
            raise InvalidReply(f"`customer_calls` skips step {step}")
        earlier = (each.text for at, each in said.items() if at < step and each.speaker == "agent")
        if answers[step].by == "agent" and not any(is_quoted(answers[step].quote or "", t) for t in earlier):
            raise InvalidReply(f"the quote for step {step} is not in an earlier message of the agent")
    return {step: answers[step].by for step in to_attribute(history)}


def prompters_by_rules(history: History, tools: Mapping[str, Tool]) -> dict[int, Prompter]:
    """Only the calls that the agent plainly asked for. Each request accounts for one call that succeeds."""
    steps = to_attribute(history)
    found: dict[int, Prompter] = {}
    waiting: list[tuple[str, Mapping[str, object], str]] = []
    for step, event in enumerate(history.events if steps else ()):
        if isinstance(event, Message) and event.speaker == "agent":
            read = instructions_in(event.text, tools)
            asked = [(act.actions[0], act.arguments, event.text) for act in read.acts if not act.asks_if_done]
            replaced = {*read.warned_off, *read.unplaced, *(tool for tool, _, _ in asked)}
            waiting = [*(each for each in waiting if each[0] not in replaced), *asked]
        elif isinstance(event, CustomerCall):
            for request in [each for each in waiting if _is_asked_for(event, *each)][:1]:
                found[step] = "agent"
                if event.ok:
                    waiting.remove(request)
    return found


def _is_asked_for(call: CustomerCall, tool: str, arguments: Mapping[str, object], text: str) -> bool:
    return call.tool == tool and all(
        arguments[name] == value if name in arguments else is_stated(name, value, text)
        for name, value in call.arguments.items()
    )
