"""One trial on a real application."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from statewitness_sandbox.backend.api.interface import ApiSession
from statewitness_sandbox.backend.credentials import with_own_rows
from statewitness_sandbox.backend.deployment import Deployment
from statewitness_sandbox.backend.instance import Instance
from statewitness_sandbox.backend.quiet_calls import CallKind, trusts_quiet_calls
from statewitness_sandbox.backend.state import BackendReader, BackendState
from statewitness_sandbox.contracts.change import Breach, Change
from statewitness_sandbox.contracts.messages import Answer, Control, Execution, OutsideFault, Request
from statewitness_sandbox.contracts.pass_through import PassThroughTools
from statewitness_sandbox.errors import SandboxError

_POLL_SECONDS = 0.02


@contextmanager
def open_world(
    deployment: Deployment, state: BackendState, *, in_docker: bool, deadline: float
) -> Iterator["BackendWorld"]:
    with deployment.instance(in_docker=in_docker) as instance:
        instance.deadline = deadline
        if instance.has_served:
            deployment.require_no_changes(instance, state.domain.is_noise)
        instance.has_served = False
        instance.clone.reset(state.given)
        instance.ledger.reset()
        file, reader = deployment.file, BackendReader(state.snapshot, state.given)
        customer = with_own_rows(state.customer, file.login, file.customers, state.snapshot.tables, reader)
        session = deployment.api.log_in(instance.send, customer)
        _wait_until_idle(instance)
        login_tables = {change.table for change in instance.take()}
        instance.ledger.number_from_one()
        world = BackendWorld(deployment, state, instance, session, login_tables)
        instance.has_served = True
        try:
            yield world
        finally:
            world.close()


class BackendWorld:
    def __init__(
        self,
        deployment: Deployment,
        state: BackendState,
        instance: Instance,
        session: ApiSession,
        login_tables: set[str],
    ) -> None:
        self._deployment = deployment
        self._domain = state.domain
        self._customer = state.customer
        self._instance = instance
        self._session = session
        self._login_tables = login_tables
        self._has_called = False
        self._may_retry = False
        """A failure that it kept quiet about may be retried much later, in another trial."""
        self._busy_until: float | None = None
        """Until then, the application may still be at work on a request."""
        self._quiet = deployment.quiet_calls if trusts_quiet_calls() else None
        self._awaited: CallKind | None = None
        """The last call, if it may have left work behind and none has shown yet."""

    def execute(self, request: Request, at: datetime, control: Control | None = None) -> Execution:
        if control and control.outside:
            return self._execute_despite(control.outside, request, at)
        self._has_called, crash = True, None
        try:
            answer = self._session.call(request)
        except SandboxError as error:
            # What it had committed is still graded.
            answer, crash = Answer.error("internal_error", "The service failed."), str(error)
        busy_until, changes, tools = self._busy_until, self._take(is_late=False), self._domain.tools
        if isinstance(tools, PassThroughTools) and request.tool == tools.login:
            # A client's own login is set-up, as ours is, so far as it does what ours did.
            changes = [change for change in changes if change.table not in self._login_tables]
        tool = tools.get(request.tool)
        counted = [change for change in changes if not self._domain.is_noise(change)]
        # A read may queue a job too. An audit's reads are those of a solution, which a run has waited for.
        if not tool or tool.writes or counted or self._quiet is None:
            kind = CallKind.of(request, self._customer, answer.ok, counted)
            if self._quiet is not None and kind in self._quiet:
                self._busy_until, self._awaited = busy_until, None
            else:
                self._expect_more()
                self._awaited = kind
        return Execution(**vars(answer), at=at, changes=changes, crash=crash)

    def late_changes(self, *, wait: bool) -> list[Change]:
        if not self._has_called:
            self._deployment.require_no_changes(self._instance, self._domain.is_noise)
            return []
        if not wait:
            return self._take()
        changes, deadline = [], time.monotonic() + self._instance.deadline + self._settle_seconds
        while True:
            is_last = time.monotonic() >= (self._busy_until or 0)
            if is_last:
                _wait_until_idle(self._instance)
            changes += self._take()
            if is_last and time.monotonic() >= (self._busy_until or 0):
                break
            if time.monotonic() > deadline:
                raise self._instance.error(
                    f"The application keeps changing rows, such as {changes[-1].label}, long after the last "
                    "call. If that is a job that runs by itself, list what it changes under `noise`."
                )
            time.sleep(_POLL_SECONDS)
        self._instance.raise_if_exited()
        self._learn(was_quiet=True)
        return changes

    def breaches(self, now: datetime) -> list[Breach]:
        return []

    def close(self) -> None:
        """Work that is still under way must not reach the next trial."""
        self._instance.is_broken |= self._may_retry or self._deployment.file.restart
        if not self._instance.is_broken:
            try:
                self.late_changes(wait=True)
            except SandboxError:
                self._instance.is_broken = True

    @property
    def _settle_seconds(self) -> float:
        return self._deployment.file.settle_seconds

    def _execute_despite(self, fault: OutsideFault, request: Request, at: datetime) -> Execution:
        """The fault lasts until the application is at rest, since a worker may send the request."""
        ledger = self._instance.ledger
        with ledger.failing(fault) as strike:
            done = self.execute(request, at)
            late = [] if done.crash else self.late_changes(wait=True)
        made_good = strike.was_retried and not strike.missed
        self._may_retry |= done.ok and bool(strike.hits) and not made_good
        return done.model_copy(
            update={
                "changes": done.changes + late,
                "effects": [fault.service] if strike.hits else [],
                "missed": ledger.missed(strike, self._instance.clone.lineage),
                "made_good": made_good,
            }
        )

    def _expect_more(self) -> None:
        self._busy_until = time.monotonic() + self._settle_seconds

    def _learn(self, *, was_quiet: bool) -> None:
        if self._quiet is not None and self._awaited:
            self._quiet.learn(self._awaited, was_quiet=was_quiet)
        self._awaited = None

    def _take(self, *, is_late: bool = True) -> list[Change]:
        try:
            changes = self._instance.take()
        except SandboxError:
            self._instance.is_broken = True
            raise
        if not all(map(self._domain.is_noise, changes)):
            self._expect_more()
            if is_late:
                self._learn(was_quiet=False)
        return changes


def _wait_until_idle(instance: Instance) -> None:
    if not instance.clone.wait_until_idle(instance.deadline):
        raise instance.error(f"The application kept a transaction open for {instance.deadline:g} seconds.")
