"""One locked-down container, from its creation to its removal."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import Any

from docker import APIClient, DockerClient
from docker.errors import APIError, NotFound
from docker.types import LogConfig

from statewitness_sandbox.docker import owner
from statewitness_sandbox.docker.channel import Channel
from statewitness_sandbox.docker.engine import ENGINE_ERRORS, reason
from statewitness_sandbox.docker.frames import Frame, FrameType
from statewitness_sandbox.docker.image import Image
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.sqlite.initial_state import SqliteState

_MEMORY = "1g"
_PROCESSES = 64
_START_SECONDS = 120.0


class Container:
    """Safe to use from many threads. Once lost, it raises the same `SandboxError` for every request."""

    def __init__(
        self, engine: DockerClient, image: Image, state: SqliteState, run: str, deadline: float
    ) -> None:
        self.name = f"statewitness-{secrets.token_hex(6)}"
        self.lost: str | None = None
        self._engine = engine
        self._image = image
        self._state = state
        self._run = run
        self._deadline = deadline
        self._channel: Channel | None = None
        self._exchange_lock = threading.Lock()
        # Removal must wait for a creation that is in progress, but not for an answer that may never come.
        self._launch_lock = threading.Lock()
        self._may_exist = False
        self._started = False

    def start(self) -> None:
        """Return once it is ready for trials, whichever thread began the start."""
        if self._started:
            return
        with self._exchange_lock, self._lost_on_failure(_START_SECONDS):
            if not self._started:
                channel = self._launch()
                database = self._state.database()
                channel.exchange(None, _START_SECONDS)
                channel.exchange(Frame(FrameType.DATABASE, body=database), _START_SECONDS)
                self._started = True

    def ask(self, frame: Frame) -> bytes:
        with self._exchange_lock, self._lost_on_failure(self._deadline):
            assert self._channel
            answer = self._channel.exchange(frame, self._deadline)
            if answer.world != frame.world:
                raise ValueError("it answered for another trial")
        if answer.kind is not FrameType.DONE:
            raise SandboxError(f"The container {self.name} failed:\n{answer.body.decode(errors='replace')}")
        return answer.body

    def remove(self) -> None:
        """Return once the engine no longer lists it."""
        self.lost = self.lost or f"The container {self.name} was removed while it was in use."
        with self._launch_lock:
            if self._channel:
                self._channel.hang_up()
            try:
                if self._may_exist:
                    remove_container(self._engine.api, self.name)
            except ENGINE_ERRORS as error:
                raise SandboxError(f"The container {self.name} was not removed: {reason(error)}") from error
            finally:
                self._engine.close()
                if self._channel:
                    self._channel.close()

    def _launch(self) -> Channel:
        api = self._engine.api
        with self._launch_lock:
            if self.lost:
                raise SandboxError(self.lost)
            try:
                self._may_exist = True
                self._create(api)
                # Attach before starting, so that no output is missed and closing stdin can always stop it.
                streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
                self._channel = Channel(api.attach_socket(self.name, params=streams))
                api.start(self.name)
            except ENGINE_ERRORS as error:
                raise self._mark_lost(f"could not be started by the engine: {reason(error)}") from error
            return self._channel

    def _create(self, api: APIClient) -> None:
        api.create_container(
            self._image.tag,
            command=[self._image.source],
            name=self.name,
            labels={owner.LABEL: self._run},
            user="65534:65534",
            # Open and not detached makes it StdinOnce: stdin closes when this process's connection does.
            stdin_open=True,
            detach=False,
            # Spares the engine from setting up even an empty network, which is slow.
            network_disabled=True,
            use_config_proxy=False,
            host_config=locked_down(api, _MEMORY, _PROCESSES, auto_remove=True, network_mode="none"),
        )

    @contextmanager
    def _lost_on_failure(self, seconds: float) -> Iterator[None]:
        if self.lost:
            raise SandboxError(self.lost)
        try:
            yield
        except TimeoutError:
            raise self._mark_lost(f"did not answer within {seconds:g} s") from None
        except (EOFError, OSError):
            raise self._mark_lost(
                "stopped: it exited, was killed, ran out of memory or lost its engine"
            ) from None
        except ValueError as error:
            raise self._mark_lost(f"broke the protocol: {error}") from error
        except BaseException:
            # An answer may be left unread, and would be taken for the next one.
            self._mark_lost("was interrupted")
            raise

    def _mark_lost(self, cause: str) -> SandboxError:
        message = f"The container {self.name} {cause}."
        if self._channel:
            if tail := self._channel.stderr_tail:
                message += f" The end of its stderr:\n{tail}"
            self._channel.hang_up()
        self.lost = self.lost or message
        return SandboxError(self.lost)


def locked_down(api: APIClient, memory: str, processes: int, read_only: bool = True, **settings: Any) -> Any:
    """CPU is not capped. Docker's private, in-memory /dev/shm and /dev/mqueue stay writable."""
    return api.create_host_config(
        read_only=read_only,
        cap_drop=["ALL"],
        security_opt=["no-new-privileges"],
        ipc_mode="private",
        mem_limit=memory,
        memswap_limit=memory,
        pids_limit=processes,
        log_config=LogConfig(type="none"),
        **settings,
    )


def remove_container(api: APIClient, name: str) -> None:
    """Return once it is gone, even if it is removing itself or has already."""
    with suppress(NotFound):
        try:
            api.remove_container(name, v=True, force=True)
        except APIError as error:
            if error.status_code != HTTPStatus.CONFLICT:
                raise
            api.wait(name, condition="removed", timeout=api.timeout)
