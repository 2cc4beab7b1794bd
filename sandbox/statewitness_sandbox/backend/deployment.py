"""All that this process runs for one `backend.yaml`: a snapshot, and an application for each live trial."""

import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from statewitness_sandbox.backend.api.interface import Api, Send
from statewitness_sandbox.backend.api.loading import load_api
from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.backend.databases.opening import open_snapshot
from statewitness_sandbox.backend.hosts.interface import Host
from statewitness_sandbox.backend.hosts.local import LocalHost
from statewitness_sandbox.backend.instance import Instance
from statewitness_sandbox.backend.quiet_calls import QuietCalls
from statewitness_sandbox.backend.scope import wants_docker
from statewitness_sandbox.backend.stubs.tables import stub_tables
from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.http import RawRequest, RawResponse
from statewitness_sandbox.errors import BadInput, SandboxError


class Deployment:
    """Safe to use from many threads. Unless it is closed sooner, it lasts until the process exits."""

    def __init__(self, file: BackendFile, folder: Path) -> None:
        self.file = file
        self.folder = folder
        self.halt: str | None = None
        """Why no more trials can be trusted."""
        self.quiet_calls = QuietCalls()
        self._lock = threading.Lock()
        self._idle: dict[bool, list[Instance]] = {False: [], True: []}
        self._hosts: dict[bool, Host] = {}
        self._has_started = False
        self._stack = ExitStack()
        self.close = weakref.finalize(self, self._stack.close)
        self.snapshot = self._stack.enter_context(open_snapshot(file.database, folder, file))
        self.stub_tables = stub_tables(file.stubs, self.snapshot.tables)
        self.tables = {**self.snapshot.tables, **self.stub_tables}

    @cached_property
    def api(self) -> Api:
        return load_api(self.file, self.folder, self.reading)

    @contextmanager
    def reading(self) -> Iterator[Send]:
        """A running application, to ask for its operations. A login that this needs counts as a write."""
        in_docker = wants_docker()
        with self._borrow(in_docker) as instance:

            def send(request: RawRequest) -> RawResponse:
                is_listing = request.target.rstrip("/") == str(self.file.mcp).rstrip("/")
                if request.method not in ("GET", "HEAD") and not is_listing:
                    self._require_network_accepted(in_docker)
                    instance.prove_clone(None)
                return instance.send(request)

            yield send

    @contextmanager
    def instance(self, *, in_docker: bool) -> Iterator[Instance]:
        """One that may be sent writes."""
        in_docker = in_docker or wants_docker()
        self._require_network_accepted(in_docker)
        if self.halt:
            raise SandboxError(self.halt)
        api = self.api
        with self._borrow(in_docker) as instance:
            instance.prove_clone(api)
            yield instance

    def require_no_changes(self, instance: Instance, is_noise: Callable[[Change], bool]) -> None:
        """Such a change may belong to a trial that was graded without it, so the run cannot go on."""
        if stray := next((change for change in instance.take() if not is_noise(change)), None):
            self.halt = (
                f"The application changed {stray.label} outside any trial, so one may have been graded too "
                f"soon. Raise `settle_seconds` from {self.file.settle_seconds:g}, and start a new run. "
                "If a job that runs by itself makes that change, list it under `noise`."
            )
            raise instance.error(self.halt)

    def look_for_late_changes(self, is_noise: Callable[[Change], bool]) -> None:
        """After each application's last trial, which no other follows to notice them. It may set `halt`."""
        if self.halt or not any(self._idle.values()):
            return
        time.sleep(self.file.settle_seconds)
        with self._lock:
            for idle in self._idle.values():
                for instance in (each for each in idle if each.has_served):
                    with suppress(SandboxError):
                        self.require_no_changes(instance, is_noise)

    def idle_changes(self) -> list[Change]:
        """Those made since the last trial of each application that is not in use."""
        with self._lock:
            served = (each for idle in self._idle.values() for each in idle if each.has_served)
            return [change for each in served for change in each.take()]

    def _require_network_accepted(self, in_docker: bool) -> None:
        if not in_docker and self.file.network != "unconfined":
            raise BadInput(
                "Outside Docker the application can reach any network, and a sweep sends refunds twice on "
                "purpose, so nothing was sent. Use --sandbox docker. Or make sure that it holds no real "
                "credentials, and set `network: unconfined` in backend.yaml."
            )

    @contextmanager
    def _borrow(self, in_docker: bool) -> Iterator[Instance]:
        with self._lock:
            instance = self._idle[in_docker].pop() if self._idle[in_docker] else None
        instance = instance or self._start(in_docker)
        try:
            yield instance
        except SandboxError:
            instance.is_broken = True
            raise
        finally:
            if instance.is_broken:
                instance.close()
            else:
                with self._lock:
                    self._idle[in_docker].append(instance)

    def _start(self, in_docker: bool) -> Instance:
        with self._lock:
            host = self._hosts[in_docker] = self._hosts.get(in_docker) or self._host(in_docker)
        try:
            instance = Instance(self.file, host, self.snapshot, self.stub_tables)
        except SandboxError as error:
            if self._has_started:
                raise
            raise BadInput(str(error)) from None  # it would fail again for every scenario
        with self._lock:
            self._has_started = True
            self._stack.callback(instance.close)
        if not self.close.alive:
            instance.close()
            raise SandboxError("The run was stopped.")
        return instance

    def _host(self, in_docker: bool) -> Host:
        if in_docker:
            from statewitness_sandbox.backend.hosts.docker import DockerHost  # slow to import

            return DockerHost(self.file, self.snapshot)
        return LocalHost(self.file, self.folder)
