"""One running application on its own clone. It serves one trial at a time."""

import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from http.client import HTTPException
from statistics import median

from statewitness_sandbox.backend.api.interface import Api
from statewitness_sandbox.backend.client import exchange
from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.backend.databases.interface import Snapshot
from statewitness_sandbox.backend.hosts.interface import Host
from statewitness_sandbox.backend.log_secrets import LogSecrets
from statewitness_sandbox.backend.stubs.ledger import Ledger
from statewitness_sandbox.backend.stubs.servers import run_stubs
from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.http import RawRequest, RawResponse
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.world import DEADLINE_SECONDS
from statewitness_sandbox.errors import BadInput, SandboxError

_STARTING_STATUSES = (502, 503, 504)
_POLL_SECONDS = 0.02
_LAST_WORDS_SECONDS = 0.3
_READS_IN_A_ROW = 5
_PAUSES = 8


class Instance:
    def __init__(
        self, file: BackendFile, host: Host, snapshot: Snapshot, stub_tables: Mapping[str, Table] = {}
    ) -> None:
        """Waits until it is ready. Raises `SandboxError` if it never is."""
        self.deadline = DEADLINE_SECONDS
        self.is_broken = False
        self.is_proved = False
        self.has_served = False
        """If so, its journal holds only what has changed since a trial ended."""
        self._file = file
        self._secrets = LogSecrets(file)
        self.ledger = Ledger(stub_tables)
        with ExitStack() as stack:
            stubs = stack.enter_context(run_stubs(file, stub_tables, self.ledger))
            self._application = stack.enter_context(host.run(snapshot, stubs))
            self.clone = self._application.clone
            self._wait_until_ready()
            self._stack = stack.pop_all()

    def send(self, request: RawRequest) -> RawResponse:
        self.raise_if_exited()
        self._secrets.note(request)
        what = f"{request.method} {request.target.partition('?')[0][:200]}"
        try:
            return exchange(self._application.port, request, self.deadline)
        except TimeoutError:
            raise self.error(f"The application did not answer {what} in {self.deadline:g} seconds.") from None
        except (OSError, HTTPException) as error:
            time.sleep(_LAST_WORDS_SECONDS)
            exited = self._application.failure() or ""
            raise self.error(f"The application gave no answer to {what}: {error}. {exited}".strip()) from None

    def take(self) -> list[Change]:
        """The changes to rows, and the requests to stubs, since the last call."""
        try:
            return self.clone.take() + self.ledger.take(self.clone.lineage)
        except SandboxError:
            time.sleep(_LAST_WORDS_SECONDS)
            self.raise_if_exited()  # the database's container may have
            raise

    def raise_if_exited(self) -> None:
        if failure := self._application.failure():
            raise self.error(failure)

    def prove_clone(self, api: Api | None) -> None:
        """Raises `BadInput` unless one of these harmless requests makes the application read our clone."""
        if self.is_proved:
            return
        requests = [
            *([self._get(self._file.ready)] if self._file.ready else []),
            *(api.reads() if api else ()),
        ]
        # One at a time, since a read may write too, and that could be to the user's own database.
        self.is_proved = any(self._reads_clone(request) for request in requests) or (
            api is not None and self._causes_read(partial(api.call_read_tools, self.send))
        )
        if not self.is_proved:
            tried = ", ".join(request.target for request in requests[:8]) or "nothing, for want of a GET"
            beside_workers = (
                " With `workers`, it must read one each time, and answer sooner than they poll the database."
            )
            raise BadInput(
                self._with_log(
                    "The application does not seem to use the database in DATABASE_URL, so no write was "
                    "sent: it could have reached a real database. It did not read our clone when asked for "
                    f"{tried}. Make it use DATABASE_URL, or pass that on under `env`, as in "
                    "`MY_DATABASE: ${DATABASE_URL}`. If those requests read no table, set `ready` to a path "
                    f"that does.{beside_workers if self._file.workers else ''}"
                )
            )

    def reads_clone_for(self, path: str) -> bool:
        return self._reads_clone(self._get(path))

    def error(self, problem: str) -> SandboxError:
        """After this, the instance is not used again."""
        self.is_broken = True
        return SandboxError(self._with_log(problem))

    def close(self) -> None:
        self.is_broken = True
        self._stack.close()

    def _reads_clone(self, request: RawRequest) -> bool:
        def send() -> None:
            self.raise_if_exited()
            with suppress(OSError, HTTPException):
                exchange(self._application.port, request, self.deadline)

        return self._causes_read(send)

    def _causes_read(self, send: Callable[[], None]) -> bool:
        """A worker that polls the clone must not vouch for an application that uses another database.

        So each of several requests in a row must see a read, and a pause as long as three must see none.
        """
        if not self._file.workers:
            return self.clone.is_read_by(send)
        durations = []
        for _ in range(_READS_IN_A_ROW):
            started = time.monotonic()
            if not self.clone.is_read_by(send):
                return False
            durations.append(time.monotonic() - started)
        pause = partial(time.sleep, 3 * median(durations))
        return not all(self.clone.is_read_by(pause) for _ in range(_PAUSES))

    def _wait_until_ready(self) -> None:
        ready, seconds = self._file.ready, self._file.start_seconds
        deadline, seen = time.monotonic() + seconds, "Nothing answered on the port in $PORT"
        while (left := deadline - time.monotonic()) > 0:
            self.raise_if_exited()
            with suppress(OSError, HTTPException):
                status = exchange(self._application.port, self._get(ready or "/"), left).status
                if status not in _STARTING_STATUSES:
                    return
                seen = f"It answered {status} to GET {ready or '/'}"
            time.sleep(_POLL_SECONDS)
        raise self.error(
            f"The application was not ready after {seconds:g} seconds. {seen}. "
            "`start` must listen on 127.0.0.1:$PORT, and in Docker `docker.port` sets that. "
            "If it only needs longer, raise `start_seconds`."
        )

    def _get(self, path: str) -> RawRequest:
        return RawRequest("GET", path, (("Host", self._file.host),))

    def _with_log(self, problem: str) -> str:
        log = self._secrets.hidden(self._application.log())
        return f"{problem}\nThe end of its log:\n{log}" if log else problem
