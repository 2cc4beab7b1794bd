"""The host's handle on one trial's world in a container."""

from contextlib import suppress
from datetime import datetime

from statewitness_sandbox.contracts.change import Breach
from statewitness_sandbox.contracts.messages import Control, Execution, Message, Request
from statewitness_sandbox.docker.container import Container
from statewitness_sandbox.docker.frames import (
    Checked,
    Checking,
    Executing,
    Frame,
    FrameType,
    Opening,
    Parsed,
    decode,
    encode,
)
from statewitness_sandbox.errors import SandboxError


class ContainerWorld:
    def __init__(self, container: Container, number: int, seed: int) -> None:
        self._container = container
        self._number = number
        container.ask(Frame(FrameType.OPEN, number, encode(Opening(seed=seed))))

    def execute(self, request: Request, at: datetime, control: Control | None = None) -> Execution:
        return self._ask(Execution, FrameType.EXECUTE, Executing(request=request, at=at, control=control))

    def breaches(self, now: datetime) -> list[Breach]:
        return self._ask(Checked, FrameType.BREACHES, Checking(now=now)).breaches

    def interrupt(self) -> None:
        """The container has a deadline of its own, and is removed when that passes."""

    def close(self) -> None:
        # A trial that has all its answers is not spoilt by a container that is lost afterwards.
        with suppress(SandboxError):
            self._container.ask(Frame(FrameType.CLOSE, self._number))

    def _ask(self, model: type[Parsed], kind: FrameType, message: Message) -> Parsed:
        try:
            body = encode(message)
        except (ValueError, TypeError, RecursionError) as error:
            raise SandboxError(f"The call cannot be sent to a container as JSON: {error}") from error
        answer = self._container.ask(Frame(kind, self._number, body))
        try:
            return decode(model, answer)
        except (ValueError, RecursionError) as error:
            raise SandboxError(f"The answer of {self._container.name} cannot be read: {error}") from error
