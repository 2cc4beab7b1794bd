"""The host's handle on one trial's world in a container."""

from contextlib import suppress
from datetime import datetime

from statewitness_sandbox.contracts.change import Breach
from statewitness_sandbox.contracts.messages import Control, Execution, Request
from statewitness_sandbox.docker.container import Container
from statewitness_sandbox.docker.frames import Frame, FrameType, Parsed, decode, encode
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.sqlite.initial_state import SqliteState


class ContainerWorld:
    def __init__(self, container: Container, number: int, state: SqliteState) -> None:
        self._container = container
        self._number = number
        if state.draw_of:
            container.ask(Frame(FrameType.DATABASE, number, state.database()))
        container.ask(Frame(FrameType.OPEN, number, encode(state.seed)))

    def execute(self, request: Request, at: datetime, control: Control | None = None) -> Execution:
        return self._ask(Execution, FrameType.EXECUTE, (request, at, control))

    def breaches(self, now: datetime) -> list[Breach]:
        return self._ask(list[Breach], FrameType.BREACHES, now)

    def close(self) -> None:
        # Losing the container now does not matter: the trial has all its answers.
        with suppress(SandboxError):
            self._container.ask(Frame(FrameType.CLOSE, self._number))

    def _ask(self, reply_type: type[Parsed], kind: FrameType, message: object) -> Parsed:
        try:
            body = encode(message)
        except (ValueError, TypeError, RecursionError) as error:
            raise SandboxError(f"The call cannot be sent to a container as JSON: {error}") from error
        answer = self._container.ask(Frame(kind, self._number, body))
        try:
            return decode(reply_type, answer)
        except (ValueError, RecursionError) as error:
            raise SandboxError(f"The answer of {self._container.name} cannot be read: {error}") from error
