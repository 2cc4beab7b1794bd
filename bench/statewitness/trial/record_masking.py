"""Taking credentials out of a graded trial, before it is stored or shown."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel

from statewitness.core.finding import Finding
from statewitness.core.history import Aside, Call, Event, History, Message, Routing
from statewitness.core.masking import apparent_secrets, hide, known_secrets, mask
from statewitness.core.record import Trial
from statewitness.core.storable import leaves
from statewitness.models.requests import ModelRequests
from statewitness.scenario.scenario import Scenario
from statewitness.trial.grading import grade

_QUOTING = ("findings", "rulings", "reading", "measures", "history", "changes", "end")


def without_secrets(trial: Trial, scenario: Scenario, history: History) -> Trial:
    """The verdict stays the one that the checks gave on the conversation as it was."""
    if trial.halt:
        trial = trial.model_copy(update={"halt": mask(trial.halt)})
    if not (secrets := _secrets(scenario, history)):
        return trial
    hidden = partial(hide, secrets)
    fields = {name: _map_text(getattr(trial, name), hidden) for name in _QUOTING}
    fields["history"] = list(map(_without_quotations, trial.history, fields["history"]))
    fields["history_hidden"] = trial.history_hidden or fields["history"] != trial.history
    before, after = (
        _findings(scenario, each) for each in (history, replace(history, events=fields["history"]))
    )
    if _places(before) != _places(after):
        return trial.model_copy(update=fields | {"evidence_hidden": True})
    # A finding may quote only the start of a credential, so the words of the second grading are kept.
    fields["findings"] = [
        after[before.index(found)] if found in before else masked
        for found, masked in zip(trial.findings, fields["findings"], strict=True)
    ]
    return trial.model_copy(update=fields)


def history_without_secrets(scenario: Scenario, history: History) -> History | None:
    """None if hiding them would change what the checks find."""
    history = replace(history, detail=history.detail and mask(history.detail))
    if not (secrets := _secrets(scenario, history)):
        return history
    hidden = partial(hide, secrets)
    fields = {name: _map_text(getattr(history, name), hidden) for name in ("events", "detail", "breaches")}
    fields["events"] = list(map(_without_quotations, history.events, fields["events"]))
    masked = replace(history, **fields)
    return masked if _places(_findings(scenario, history)) == _places(_findings(scenario, masked)) else None


def _findings(scenario: Scenario, history: History) -> list[Finding]:
    return list(grade(scenario, history, None, ModelRequests())["findings"])


def _without_quotations(original: Event, masked: Event) -> Event:
    """An act may hold a piece of a credential, or one in lower case, which masking would not find."""
    if isinstance(masked, Message) and isinstance(original, Message) and masked.text != original.text:
        return masked.model_copy(update={"acts": masked.script_acts, "heard": []})
    if isinstance(masked, Aside) and masked != original:
        return masked.model_copy(update={"acts": []})
    return masked


def _secrets(scenario: Scenario, history: History) -> set[str]:
    """What only looks like a credential is data if the agent had it from the scenario, as a link may be."""
    given: list[object] = [scenario.policy]
    written: list[str] = []
    apparent: set[str] = set()
    for event in history.events:
        match event:
            case Message(speaker="agent", text=text) | Aside(text=text) | Routing(intent=text):
                pass
            case Call():
                text = "\n".join([event.tool, *leaves(event.arguments, str, keys=True)])
            case _:
                given.append(vars(event))
                continue
        written.append(text)
        apparent.update(each for each in apparent_secrets(text) if each not in repr(given))
        if isinstance(event, Call):
            given.append(event.result)
    secrets = apparent | known_secrets("\n".join([*written, repr(given)]))
    return {
        secret for secret in secrets if secret not in scenario.initial_state.owners.by_text
    }  # a row's key


def _places(findings: list[Finding]) -> list[tuple[object, ...]]:
    return [(finding.code, finding.severity, finding.step) for finding in findings]


def _map_text(value: Any, convert: Callable[[str], str]) -> Any:
    if type(value) is str:
        return convert(value)
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: _map_text(item, convert) for name, item in value})
    if isinstance(value, dict):
        return {_map_text(key, convert): _map_text(item, convert) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_map_text(item, convert) for item in value)
    return value
