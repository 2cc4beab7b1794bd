"""One live trial for a client that we do not start: an MCP client, a script, or a person with curl."""

import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from statewitness.agents.gateway.external_agent import stated_version
from statewitness.agents.gateway.http_routes import check_http_routes
from statewitness.agents.gateway.rest import HttpRequest, HttpResponse
from statewitness.agents.gateway.server import Gateway
from statewitness.agents.gateway.trial_endpoint import TrialEndpoint
from statewitness.core.history import Ending
from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.execution.planning import plan_jobs
from statewitness.execution.runner import running
from statewitness.scenario.suite import load_suite
from statewitness.store.folder import RunFolder, new_run_path
from statewitness.trial.agent import Adapter, Agent
from statewitness.trial.job import Job
from statewitness.trial.session import TrialSession
from statewitness.workflows.drafting.drafter import Draft
from statewitness.workflows.drafting.sources import show_and_draft, stub_job
from statewitness.workflows.examination.examined_plan import examined_plan
from statewitness_sandbox import BadInput
from statewitness_sandbox.backend.scope import applications
from statewitness_sandbox.errors import SandboxError

Result = TypeVar("Result")


class LiveTrial:
    trial: Trial
    """The graded record, once the `with` block has ended. A stub's trial has none."""
    draft: Draft
    """In its place, what was drafted."""

    def __init__(self, endpoint: TrialEndpoint, path: Path) -> None:
        self.url = endpoint.url
        self.mcp_url = endpoint.mcp_url
        self.app_url = endpoint.app_url
        """A real application's origin in this trial. None in any other domain."""
        self.variables = endpoint.variables
        self.path = path
        self._endpoint = endpoint

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for the client or a limit to end the trial. False if it is still under way."""
        return self._endpoint.closed.wait(seconds)

    def answer_mcp(self, message: bytes) -> bytes:
        """The reply to one message of MCP over stdio; nothing for a notification."""
        answer = self._endpoint.answer(HttpRequest("POST", "/mcp", body=message), over_http=False)
        assert isinstance(answer, HttpResponse)
        return b"" if answer.status == 410 else answer.body


class _Client(Adapter):
    name = "serve"
    opaque = True
    gateway: Gateway

    def __init__(self, options: Options) -> None:
        self.identity = stated_version(options)
        self.endpoint: Future[TrialEndpoint] = Future()
        # The client may be a person, so there is no time limit unless the user sets one.
        self._timeout = options.timeout if "timeout" in options.model_fields_set else None

    def act(self, session: TrialSession) -> None:
        with self.gateway.endpoint(session, client_ends=True) as endpoint:
            self.endpoint.set_result(endpoint)
            endpoint.wait(self._timeout)


@contextmanager
def serve(
    suite: str | Path, *, listen: str | None = None, draft: str | Path | None = None, **options: Any
) -> Iterator[LiveTrial]:
    """Serve one trial over REST and MCP. It is graded and recorded when it, or the block, ends.

    An exception in the block is recorded as the agent's crash. With an `agent_version`, serving again
    with the same `out` adds one more trial to that run. With `draft`, `suite` may be a stub: nothing is
    recorded, and a scenario is drafted into that file.
    """
    settings = Options.of(options)
    served = _drafted(suite, listen, settings, Path(draft)) if draft else _served(suite, listen, settings)
    with applications(settings.sandbox), served as live:
        yield live


@contextmanager
def _drafted(stub: str | Path, listen: str | None, settings: Options, out: Path) -> Iterator[LiveTrial]:
    client = _Client(settings)
    job = stub_job(stub, client, settings, out)
    check_http_routes(job.scenario.domain.tools)
    with Gateway(listen) as client.gateway:
        drafted = _in_background(partial(show_and_draft, job, settings, out))
        wait([client.endpoint, drafted], return_when=FIRST_COMPLETED)  # type: ignore[arg-type]
        if not client.endpoint.done():
            raise SandboxError(f"The trial could not be started. {drafted.exception()}")
        try:
            with _until_ended(client.endpoint.result(), out) as live:
                yield live
        finally:
            wait([drafted])
        live.draft = drafted.result()


def _in_background(work: Callable[[], Result]) -> Future[Result]:
    done: Future[Result] = Future()

    def run() -> None:
        try:
            done.set_result(work())
        except BaseException as error:
            done.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return done


@contextmanager
def _until_ended(endpoint: TrialEndpoint, path: Path) -> Iterator[LiveTrial]:
    try:
        yield LiveTrial(endpoint, path)
    except Exception:
        if not endpoint.closed.is_set():
            endpoint.end(Ending.AGENT_CRASH, traceback.format_exc())
        raise
    finally:
        endpoint.closed.set()


@contextmanager
def _served(suite: str | Path, listen: str | None, settings: Options) -> Iterator[LiveTrial]:
    out = settings.out or new_run_path()
    index = RunFolder(out).index
    done = sum(index[slot].verdict != "error" or index[slot].needs_reader for slot in index)
    client = _Client(settings)
    settings = settings.model_copy(update={"out": out, "k": done + 1})
    plan = examined_plan(partial(_plan, suite, client), settings)
    with (
        Gateway(listen) as client.gateway,
        running(plan.manifest(suite), plan.jobs, plan.options) as runner,
    ):
        job = next(filter(runner.needs_trial, plan.jobs))
        played = _in_background(partial(runner.play, [job]))

        def record() -> Trial:
            if not played.result():
                raise BadInput(f"The budget of {out} is spent, so no trial was served.")
            return next(runner.folder.read([job.slot]))

        wait([client.endpoint, played], return_when=FIRST_COMPLETED)  # type: ignore[arg-type]
        if not client.endpoint.done():
            raise SandboxError(f"The trial could not be started. {record().detail}")
        try:
            with _until_ended(client.endpoint.result(), out) as live:
                yield live
        finally:
            live.trial = record()


def _plan(suite: str | Path, client: Agent, options: Options) -> Sequence[Job]:
    scenarios = load_suite(suite, only=options.only, skip=options.skip, seed=options.seed)
    if len(scenarios) > 1:
        example = next((each.id for each in scenarios if each.file.split != "holdout"), "ID")
        raise BadInput(f"serve plays one scenario, not {len(scenarios)}. Name it, as in --only {example}")
    check_http_routes(scenarios[0].domain.tools)
    jobs = plan_jobs(scenarios, [client], options)
    if len(jobs) > options.k:
        raise BadInput("serve plays one phrasing. Name it with --phrasing.")
    return jobs
