"""The host's handle on one trial's world in a container."""

from contextlib import suppress

from statewitness_sandbox.contracts.messages import Closing, Request, Served
from statewitness_sandbox.docker.container import Container
from statewitness_sandbox.docker.wire import Frame, Kind, Opening, Parsed, decode, encode
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.sqlite.initial_state import InitialState


class ContainedWorld:
    def __init__(self, container: Container, number: int, initial_state: InitialState) -> None:
        self._container = container
        self._number = number
        container.ask(
            Frame(Kind.OPEN, number, encode(Opening(seed=initial_state.seed, now=initial_state.now)))
        )

    def call(self, request: Request) -> Served:
        try:
            body = encode(request)
        except (ValueError, TypeError, RecursionError) as error:
            raise SandboxError(f"The call cannot be sent to a container as JSON: {error}") from error
        return self._ask(Served, Kind.CALL, body)

    def finish(self) -> Closing:
        return self._ask(Closing, Kind.FINISH)

    def close(self) -> None:
        # A trial that has all its answers is not spoilt by a container that is lost afterwards.
        with suppress(SandboxError):
            self._container.ask(Frame(Kind.CLOSE, self._number))

    def _ask(self, model: type[Parsed], kind: Kind, body: bytes = b"") -> Parsed:
        answer = self._container.ask(Frame(kind, self._number, body))
        try:
            return decode(model, answer)
        except (ValueError, RecursionError) as error:
            raise SandboxError(f"The answer of {self._container.name} cannot be read: {error}") from error
