"""Tools written in Python: each is a function, and the contract that follows from its declaration."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from statewitness_sandbox.contracts.tools import Tool, parameters_model

Function = TypeVar("Function", bound=Callable[..., Any])
IdempotencyKey = Annotated[
    str | None,
    Field(description="A repeat with the same key is not done twice."),
]


@dataclass(frozen=True, eq=False)
class PythonTool:
    function: Callable[..., Any]
    declared: Mapping[str, Any]
    """The fields of its contract that the function does not show."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def writes(self) -> bool:
        return bool(self.declared["permission"] != "read")

    @cached_property
    def contract(self) -> Tool:
        """Made on first use, since the function's annotations may name types that are defined after it."""
        key = {"idempotency_key": (IdempotencyKey, None)} if self.declared.get("idempotency_key") else {}
        arguments = parameters_model(self.function, **key)
        return Tool(self.name, inspect.getdoc(self.function) or "", arguments, **self.declared)


class Service:
    """A group of tools. Each is a function of a `Context` and typed arguments; its docstring is shown."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.tools: list[PythonTool] = []

    def read(
        self,
        *,
        errors: Sequence[str] = (),
        authenticates: bool = False,
        retrieves: bool = False,
        phrases: Sequence[str] = (),
        http: str | None = None,
    ) -> Callable[[Function], Function]:
        """Declare a tool that changes nothing.

        `errors` are the codes with which it may refuse. One that `authenticates` proves who the customer
        is, and its result holds that customer's key. One that `retrieves` returns articles, with their ids.
        For a customer's tool, `phrases` are the words in which an agent would ask them to use it.
        """
        return self._declare(
            permission="read",
            errors=tuple(errors),
            authenticates=authenticates,
            retrieves=retrieves,
            phrases=tuple(phrases),
            http=http,
        )

    def write(
        self,
        *,
        effects: Sequence[str] = (),
        errors: Sequence[str] = (),
        permission: Literal["suggest", "execute"] = "execute",
        confirm: bool = False,
        idempotency_key: bool = False,
        hands_off: bool = False,
        phrases: Sequence[str] = (),
        http: str | None = None,
    ) -> Callable[[Function], Function]:
        """Declare a tool that changes rows.

        `effects` name its separately committed parts, in order. `confirm` means that the customer must
        agree first, and `phrases` are the words in which an agent would propose it. `idempotency_key`
        adds that optional argument. One that `hands_off` passes the case to a person.
        """
        return self._declare(
            permission=permission,
            effects=tuple(effects),
            errors=tuple(errors),
            confirm=confirm,
            idempotency_key=idempotency_key,
            hands_off=hands_off,
            phrases=tuple(phrases),
            http=http,
        )

    def _declare(self, **contract: Any) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            self.tools.append(PythonTool(function, {"service": self.name, **contract}))
            return function

        return register
