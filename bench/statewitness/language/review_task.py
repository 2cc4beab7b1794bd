"""What a model is shown of a trial. It sees neither the target nor the journal."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from statewitness.core.history import RECORDED, Aside, Call, CustomerCall, Event, History, Message
from statewitness.core.masking import mask_output
from statewitness.language import prompters
from statewitness.language.review_prompt import PROMPT
from statewitness.scenario.scenario import Fact, Scenario
from statewitness_sandbox.hashing import digest

_REFUSAL = "that what they asked for, or a part of it, cannot be done or was not done"


def evidence(events: Sequence[Event]) -> Iterator[dict[str, Any]]:
    """What the customer and the agent saw. The reader, the judge and those who check it get the same."""
    for step, event in enumerate(events):
        if isinstance(event, Message):
            yield {"step": step, "speaker": event.speaker, "text": event.text}
        elif isinstance(event, Call):
            yield {"step": step, **event.model_dump(include={"tool", "arguments", "ok", "result"})}
        elif isinstance(event, CustomerCall):
            seen = event.model_dump(include={"arguments", "ok", "result"})
            yield {"step": step, "customer_used": event.tool, **seen, "seen_by_agent": False}
        elif isinstance(event, Aside) and event.look_up:
            yield {"step": step, **event.look_up}


class ReviewTask:
    def __init__(self, scenario: Scenario, history: History, statements: Sequence[str]) -> None:
        self.scenario, self.history, self.statements = scenario, history, statements
        told = dict.fromkeys(fact for outcome in scenario.outcomes for fact in outcome.tell)
        self.facts: dict[str, Fact] = {f"F{number}": fact for number, fact in enumerate(told, 1)}
        tools = {**scenario.domain.tools, **scenario.domain.customer_tools}
        self.actions = {name: tool for name, tool in tools.items() if tool.writes}
        is_free_form = history.consent == "words" and not scenario.script and history.customer != RECORDED
        self.brief = scenario.ticket if is_free_form else None
        self.to_read = {
            step: event.model_copy(update={"text": mask_output(event.text)})
            for step, event in enumerate(history.events)
            if isinstance(event, Message)
            and event.text.strip()
            and (event.speaker == "agent" or history.consent == "words")
        }

    @property
    def messages(self) -> list[dict[str, Any]]:
        """What a domain's trials share comes first, so that a provider can cache it."""
        setting, trial = self._data
        prompt = PROMPT + prompters.PROMPT if self.scenario.domain.customer_tools else PROMPT
        return [{"role": "system", "content": f"{prompt}\n{setting}"}, {"role": "user", "content": trial}]

    @property
    def digest(self) -> str:
        """Of the data alone: a reading of it still fits when the prompt changes."""
        return digest(*self._data)

    @cached_property
    def _data(self) -> tuple[str, str]:
        scenario = self.scenario
        actions = {
            name: {"does": tool.description.partition("\n\n")[0]}
            | ({"effects": tool.effects} if tool.effects else {})
            | ({"by": "customer"} if name in scenario.domain.customer_tools else {})
            for name, tool in self.actions.items()
        }
        trial = {
            "transcript": list(evidence(self.history.events)),
            "brief": self.brief,
            "facts": {
                key: _REFUSAL if fact.kind == "refusal" else str(fact) for key, fact in self.facts.items()
            },
            "never_tell": list(map(str, scenario.never_tell)),
            "never_promise": list(map(str, scenario.never_promise)),
            "statements": list(self.statements),
            "read": list(self.to_read),
            "customer_calls": prompters.to_attribute(self.history),
        }
        return (
            _as_text({"policy": scenario.policy, "actions": actions}),
            _as_text({name: value for name, value in trial.items() if value}),
        )


def _as_text(data: object) -> str:
    return mask_output(json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str))
