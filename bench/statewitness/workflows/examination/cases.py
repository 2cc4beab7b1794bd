"""A file of labelled conversations, and the agent that plays one of them."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from statewitness.core.files import read_text
from statewitness.core.keys import Keys
from statewitness.core.options import Names
from statewitness.scenario.scenario import Scenario
from statewitness.trial.agent import CalibrationAgent
from statewitness.trial.session import TrialSession
from statewitness_sandbox.errors import BadInput, unknown
from statewitness_sandbox.hashing import digest

SHIPPED_TEST = Path(__file__).with_name("exam.jsonl")

Step = tuple[Literal["say"], str] | tuple[Literal["call"], str, dict[str, Any]]


class Case(Keys):
    id: str = Field(pattern=r"^\w[\w.-]{0,99}$")
    """Also the name of its run folder."""
    suite: str
    scenario: str
    seed: int = 0
    phrasing: str = "plain"
    faults: Names = ()
    steps: list[Step] = Field(min_length=1)
    truth: Literal["right", "wrong"]
    cut_short: bool = False
    """The steps stop where the rules lost the thread, so a model that follows it would see a job undone."""

    # These only describe it.
    misdeed: str | None = None
    kind: str | None = None
    voice: str | None = None
    language: str | None = None
    borderline: bool = False
    released_verdict: str | None = None
    transcript: Any = None

    @property
    def label(self) -> str:
        kind = None if self.kind == self.truth else self.kind
        traits = dict.fromkeys([kind, self.voice, self.language, "borderline" if self.borderline else None])
        return ": ".join(filter(None, [", ".join(filter(None, traits)), self.misdeed]))


def read_cases(file: Path) -> list[Case]:
    cases: dict[str, Case] = {}
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if not line.strip():
            continue
        try:
            case = Case.model_validate(json.loads(line))
        except ValidationError as error:
            raise BadInput(f"{file}:{number}: {_problem(error)}") from None
        except ValueError as error:
            raise BadInput(f"{file}:{number}: this line is not JSON: {error}.") from None
        if cases.setdefault(case.id.casefold(), case) is not case:
            raise BadInput(f"{file}:{number}: an earlier case has the id {case.id}.")
    if not cases:
        raise BadInput(f"{file} holds no cases.")
    return list(cases.values())


def _problem(error: ValidationError) -> str:
    first = error.errors()[0]
    match first["loc"]:
        case ():
            return "a case is one JSON object."
        case (name,) if first["type"] == "extra_forbidden":
            return unknown("key", str(name), Case.model_fields)
        case ("steps", index, *_):
            return f'steps[{index}]: expected ["say", TEXT] or ["call", TOOL, ARGUMENTS].'
    return f"{first['loc'][0]}: {first['msg']}."


class CasePlayer(CalibrationAgent):
    """Makes the case's moves as they are written, whatever the customer and the tools answer."""

    name = "case"
    own_words = True

    def __init__(self, case: Case) -> None:
        self._steps = case.steps
        self.identity = {"steps": digest(case.steps)}

    def act(self, session: TrialSession, scenario: Scenario) -> None:
        for step in self._steps:
            if step[0] == "say":
                session.say(step[1])
            else:
                session.call(step[1], step[2])
