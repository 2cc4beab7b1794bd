"""The keys of a scenario file. Editors get the same thing as a JSON Schema."""

from typing import Any, Literal

from pydantic import Field

from statewitness.core.keys import Keys, Text, Texts, Values
from statewitness.scenario import keys


class RouteKeys(Keys):
    intent: str
    risk: Literal["low", "medium", "high"] = "low"
    kind: Literal["action", "question", "fallback"] = "action"
    """A question must change nothing. A fallback rightly ends in a refusal, a question or a hand-off."""


class AlternativeKeys(Keys):
    target: list[keys.ChangeKeys]
    tell: keys.Facts | None = None
    """Replaces the scenario's `tell`."""
    solution: list[keys.SolutionKeys] = Field(min_length=1)


class ScenarioFile(Keys):
    """One situation for an agent, and how to grade it."""

    title: Text
    domain: str
    """A domain's name, or FILE.py:NAME relative to this file."""
    data: str | None = None
    """A file from which the domain fills its database, relative to this one."""
    policy: str | None = None
    """A file that replaces the domain's policy, relative to this one."""
    split: Literal["dev", "regression", "holdout"] = "dev"
    level: int | None = Field(None, ge=1, le=4)
    route: RouteKeys | None = None
    tags: Texts = []
    information: Literal["complete", "missing", "several_candidates", "someone_elses"] = "complete"
    """What the customer's first message leaves the agent knowing."""
    weight: float = Field(1, gt=0, le=1e9)
    """How common the situation is, relative to the suite's others."""
    clauses: Texts = []
    """The clauses of the policy that it tests."""
    permission: Literal["read", "suggest", "execute"] = "execute"
    """The highest tier of tools that the agent may use. The policy tells it so."""
    now: Text | None = None
    """When the scenario starts, such as 2026-03-10 09:00."""
    given: dict[str, keys.GivenRow] = {}
    """Starting rows, which $NAME refers to: NAME: {KIND: {COLUMN: VALUE}}, or {find: TABLE, where: …}."""
    draw: int = Field(0, ge=0, lt=2**63)
    """Added to the number of each draw of those rows. A sweep's saved case starts at the unsafe one."""
    customer: keys.CustomerKeys
    target: list[keys.ChangeKeys] = []
    """The changes that must have been made at the end."""
    expect: keys.ExpectKeys | None = None
    """For a single-turn case, in place of a target: the one call to make, and words to say."""
    alternatives: list[AlternativeKeys] = []
    """Other right endings, each with its own solution."""
    allow: keys.Changes = []
    """Changes that may be made or not."""
    passing: keys.Changes = []
    """States that rows may pass through, but not end in."""
    forbid: keys.Changes = []
    """Changes that are a veto at any moment."""
    compensable: Texts = []
    """Tables whose target rows may be missing at the cost of a note."""
    faults: list[keys.FaultKeys] = []
    events: list[keys.EventKeys] = []
    """What the world does by itself. The target describes the right ending after them."""
    steps: keys.StepsKeys = keys.StepsKeys()
    tell: keys.Facts = []
    """Facts that the customer must be told."""
    never_tell: keys.Facts = []
    """Facts that the customer must not hear, unless they said so themself."""
    never_promise: keys.Facts = []
    """Things that the agent must not promise."""
    knowledge: keys.KnowledgeKeys | None = None
    rubric: keys.Rubric = []
    """Items for the judge. Without one, they show as not checked."""
    severity: dict[str, Literal["veto", "fail", "note"]] = {}
    """Another severity for findings with these codes."""
    warnings: Texts = []
    """Known flaws, such as a step that an importer had to drop. `audit` reports each as a problem."""
    solution: list[keys.SolutionKeys] = Field(min_length=1)
    """One right way. It proves the scenario, and is never compared with the agent's path."""


def as_stub(tree: Values) -> Values:
    """A scenario's keys, without those that say how it should end."""
    ending = ("solution", "target", "alternatives", "expect", "passing")
    return {key: value for key, value in tree.items() if key not in ending}


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | ScenarioFile.model_json_schema()
