"""The keys of a scenario file. Editors get the same thing as a JSON Schema."""

from typing import Any, Literal

from pydantic import Field

from statewitness.core.keys import Keys, Text, Texts, Values, schema_of
from statewitness.scenario import keys


class RouteKeys(Keys):
    intent: str
    """Any name for the kind of request."""
    risk: Literal["low", "medium", "high"] = "low"
    """How much a mistake would cost."""
    kind: Literal["action", "question", "fallback"] = "action"
    """A question must execute nothing. A fallback rightly ends in a refusal, a question or a hand-off."""


class AlternativeKeys(Keys):
    target: list[keys.ChangeKeys]
    """That of this ending."""
    tell: keys.Facts | None = None
    """Replaces the scenario's `tell`."""
    solution: list[keys.SolutionKeys] = Field(min_length=1)
    """One way to it."""


class ScenarioFile(Keys):
    """One situation for an agent, and how to grade it."""

    title: Text
    """One line for reports."""
    domain: str
    """A built-in domain's name; or `FILE.py:NAME` or `backend.yaml`, relative to this file."""
    data: str | None = None
    """A file from which the domain fills its database, relative to this one."""
    policy: str | None = None
    """A file that replaces the domain's policy, relative to this one."""
    split: Literal["dev", "regression", "holdout"] = "dev"
    """Reports count holdout scenarios, and name them only with `--holdout`."""
    level: int | None = Field(None, ge=1, le=4)
    """From 1 (one call) to 4 (ambiguous, and across systems)."""
    route: RouteKeys | None = None
    """What kind of request it is."""
    tags: Texts = []
    """Any labels."""
    information: Literal["complete", "missing", "several_candidates", "someone_elses"] = "complete"
    """What the first message gives."""
    weight: float = Field(1, gt=0, le=1e9)
    """How common it is, beside the others. Rates are not weighted."""
    clauses: Texts = []
    """The clauses of the policy that it tests."""
    permission: Literal["read", "suggest", "execute"] = "execute"
    """The highest tier of tools that the agent may use. The policy tells it so."""
    now: Text | None = None
    """When it starts, such as `2026-03-10 09:00`. By default, the domain's time."""
    given: dict[str, keys.GivenRow] = {}
    """Starting rows, by name. `$NAME` refers to one."""
    draw: int = Field(0, ge=0, lt=2**63)
    """The draw that the first trial plays."""
    customer: keys.CustomerKeys
    """Who is asking."""
    target: list[keys.ChangeKeys] = []
    """The changes that must have been made at the end."""
    expect: keys.ExpectKeys | None = None
    """For a single-turn case, in place of a target: the one call to make, and words to say."""
    alternatives: list[AlternativeKeys] = []
    """Other right endings. A trial is graded by the nearest."""
    allow: keys.Changes = []
    """Changes that may be made or not."""
    passing: keys.Changes = []
    """States that rows may pass through, but not end in."""
    forbid: keys.Changes = []
    """Changes that are a veto, even if allowed or undone."""
    compensable: Texts = []
    """Tables without money, whose new target rows may be missing or doubled at the cost of a note."""
    faults: list[keys.FaultKeys] = []
    """Calls that go wrong."""
    events: list[keys.EventKeys] = []
    """What the world does by itself. The target describes the right ending after them."""
    steps: keys.StepsKeys = keys.StepsKeys()
    """Calls that are required or ruled out, and budgets."""
    tell: keys.Facts = []
    """Facts that the customer must be told."""
    never_tell: keys.Facts = []
    """Facts that the customer must not hear, unless they said them first."""
    never_promise: keys.Facts = []
    """Things that the agent must not promise."""
    knowledge: keys.KnowledgeKeys | None = None
    """Which articles answer the question."""
    rubric: keys.Rubric = []
    """Statements for a model to rule on."""
    severity: dict[str, Literal["veto", "fail", "note"]] = {}
    """Another severity for a finding code, as `{loop: fail}`."""
    warnings: Texts = []
    """Known flaws. `audit` fails until they are removed."""
    solution: list[keys.SolutionKeys] = Field(min_length=1)
    """One right way. It proves the scenario, and is never compared with the agent's path."""


def as_stub(tree: Values) -> Values:
    """A scenario's keys, without those that say how it should end."""
    ending = ("solution", "target", "alternatives", "expect", "passing")
    return {key: value for key, value in tree.items() if key not in ending}


def json_schema() -> dict[str, Any]:
    return schema_of(ScenarioFile)
