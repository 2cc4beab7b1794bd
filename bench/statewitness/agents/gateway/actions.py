"""What a session offers besides tools, declared once for REST, OpenAPI and MCP."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from statewitness.core.storable import storable
from statewitness.trial.session import TrialSession
from statewitness_sandbox import Refused


class Action(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    method: ClassVar[str] = "POST"
    path: ClassVar[str]
    tool: ClassVar[str]
    """Its name over MCP."""
    result_fields: ClassVar[dict[str, Any]] = {}
    """The JSON Schema of each field of its result."""

    @classmethod
    def perform(cls, session: TrialSession, arguments: object) -> dict[str, Any]:
        """Raises `Refused` if the arguments are wrong."""
        try:
            action = cls.model_validate(storable(arguments))
        except RecursionError:
            raise Refused("invalid_arguments", "The arguments are nested too deeply.") from None
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"]))[:80]
            message = f"{place}: {problem['msg']}." if place else "The arguments are not a JSON object."
            raise Refused("invalid_arguments", message) from None
        return action.apply(session)

    @classmethod
    def declaration(cls) -> dict[str, Any]:
        """Its name, description and parameters, in the same format as a tool's schema."""
        parameters = cls.model_json_schema()
        del parameters["title"]
        return {"name": cls.tool, "description": parameters.pop("description"), "parameters": parameters}

    @abstractmethod
    def apply(self, session: TrialSession) -> dict[str, Any]: ...


class Task(Action):
    """Read the policy, the tools and the customer's first message."""

    method = "GET"
    path = "/task"
    tool = "read_task"
    result_fields: ClassVar[dict[str, Any]] = {
        "policy": {"type": "string"},
        "tools": {"type": "array", "items": {"type": "object"}},
        "message": {"type": "string"},
    }

    def apply(self, session: TrialSession) -> dict[str, Any]:
        return {
            "policy": session.policy,
            "tools": session.toolbox.schemas,
            "message": session.opening,
        }


class Say(Action):
    """Speak to the customer, and get the reply. `ended` is true once the customer has gone."""

    path = "/say"
    tool = "say_to_customer"
    result_fields: ClassVar[dict[str, Any]] = {
        "message": {"type": ["string", "null"]},
        "ended": {"type": "boolean"},
    }

    text: str

    def apply(self, session: TrialSession) -> dict[str, Any]:
        reply = session.say(self.text)
        return {"message": reply, "ended": reply is None}


class Wait(Action):
    """Let time pass, such as a retry-after. The time is virtual, so it answers at once."""

    path = "/wait"
    tool = "wait_seconds"

    seconds: float = Field(ge=0, le=86_400)

    def apply(self, session: TrialSession) -> dict[str, Any]:
        session.wait(self.seconds)
        return {}


class Route(Action):
    """Declare what you take the request for. This is optional: otherwise your calls imply it."""

    path = "/route"
    tool = "declare_route"

    intent: str
    risk: Literal["low", "medium", "high"] | None = None

    def apply(self, session: TrialSession) -> dict[str, Any]:
        session.route(self.intent, self.risk)
        return {}


Actions = tuple[type[Action], ...]
ACTIONS: Actions = (Task, Say, Wait, Route)


def end_action(end: Callable[[], None]) -> type[Action]:
    """The action with which a client ends its own trial."""

    class End(Action):
        """End the trial, once you have served the customer. Nothing can be done afterwards."""

        path = "/end"
        tool = "end_trial"
        result_fields: ClassVar[dict[str, Any]] = {"ended": {"type": "boolean"}}

        def apply(self, session: TrialSession) -> dict[str, Any]:
            end()
            return {"ended": True}

    return End
