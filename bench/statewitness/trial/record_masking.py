"""Taking credentials out of a graded trial, before it is stored or shown."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel

from statewitness.core.finding import Finding
from statewitness.core.history import Aside, Call, Event, History, Message, Routing, StateEvent
from statewitness.core.masking import apparent_secrets, hide, is_distinctive, known_secrets, mask
from statewitness.core.record import Trial
from statewitness.core.storable import leaves
from statewitness.models.requests import ModelRequests
from statewitness.scenario.scenario import Scenario
from statewitness.trial.grading import grade
from statewitness_sandbox.backend.api.secrets import SHORTEST_TOKEN, credentials_in

_QUOTING = ("findings", "rulings", "reading", "measures", "history", "changes", "end")


def without_secrets(trial: Trial, scenario: Scenario, history: History) -> Trial:
    """The verdict stays the one that the checks gave on the conversation as it was."""
    if trial.halt:
        trial = trial.model_copy(update={"halt": mask(trial.halt)})
    secrets, stored = _secrets(scenario, history), _stored_credentials(scenario, history)
    if not (secrets or stored):
        return trial
    hidden = partial(_hide, secrets, stored)
    fields = {name: _map_text(getattr(trial, name), hidden) for name in _QUOTING}
    fields["history"] = list(map(_without_quotations, trial.history, fields["history"]))
    fields["history_hidden"] = trial.history_hidden or (
        (bool(secrets) and fields["history"] != trial.history)
        or _without_rows(fields["history"]) != _without_rows(trial.history)
    )
    before, after = (
        _findings(scenario, each) for each in (history, replace(history, events=fields["history"]))
    )
    if _places(before) != _places(after):
        return trial.model_copy(update=fields | {"evidence_hidden": True})
    # A finding may quote only the start of a credential, so the words of the second grading are kept.
    fields["findings"] = [
        _map_text(after[before.index(found)], hidden) if found in before else masked
        for found, masked in zip(trial.findings, fields["findings"], strict=True)
    ]
    return trial.model_copy(update=fields)


def history_without_secrets(scenario: Scenario, history: History) -> History | None:
    """None if hiding them would change what the checks find."""
    history = replace(history, detail=history.detail and mask(history.detail))
    secrets, stored = _secrets(scenario, history), _stored_credentials(scenario, history)
    if not (secrets or stored):
        return history
    hidden = partial(_hide, secrets, stored)
    fields = {name: _map_text(getattr(history, name), hidden) for name in ("events", "detail", "breaches")}
    fields["events"] = list(map(_without_quotations, history.events, fields["events"]))
    masked = replace(history, **fields)
    return masked if _places(_findings(scenario, history)) == _places(_findings(scenario, masked)) else None


def _stored_credentials(scenario: Scenario, history: History) -> list[str]:
    """Those in the changed rows of a real application, such as a password's hash or an API key."""
    events = history.events if scenario.domain.is_application else ()
    found = (
        text
        for event in events
        if isinstance(event, StateEvent)
        for change in event.changes
        for row in (change.before, change.after)
        for name, text in credentials_in(row)
        if len(text) >= SHORTEST_TOKEN or "pass" in name.lower()  # a short `key` may be a ticket's name
    )
    return sorted(filter(is_distinctive, dict.fromkeys(found)), key=len, reverse=True)


def _hide(secrets: set[str], stored: list[str], text: str) -> str:
    """Stored credentials are numbered, so that a change to one is still a change."""
    for number, credential in enumerate(stored, 1):
        text = text.replace(credential, f"[hidden {number}]")
    return hide(secrets, text)


def _without_rows(events: Sequence[Event]) -> list[Event]:
    return [
        each.model_copy(update={"changes": []}) if isinstance(each, StateEvent) else each for each in events
    ]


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
