"""One live trial for a client that we do not start: an MCP client, a script, or a person with curl."""

import threading
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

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
from statewitness.workflows.examination.examined_plan import examined_plan
from statewitness_sandbox import BadInput
from statewitness_sandbox.backend.scope import applications
from statewitness_sandbox.errors import SandboxError


class LiveTrial:
    trial: Trial
    """The graded record, once the `with` block has ended."""

    def __init__(self, endpoint: TrialEndpoint, path: Path) -> None:
        self.url = endpoint.url
        self.mcp_url = endpoint.mcp_url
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
def serve(suite: str | Path, *, listen: str | None = None, **options: Any) -> Iterator[LiveTrial]:
    """Serve one trial over REST and MCP. It is graded and recorded when it, or the block, ends.

    An exception in the block is recorded as the agent's crash. With an `agent_version`, serving again
    with the same `out` adds one more trial to that run.
    """
    settings = Options.of(options)
    with applications(settings.sandbox), _served(suite, listen, settings) as live:
        yield live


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
        played: Future[bool] = Future()

        def play() -> None:
            try:
                played.set_result(runner.play([job]))
            except BaseException as error:
                played.set_exception(error)

        def record() -> Trial:
            if not played.result():
                raise BadInput(f"The budget of {out} is spent, so no trial was served.")
            return next(runner.folder.read([job.slot]))

        threading.Thread(target=play, daemon=True).start()
        wait([client.endpoint, played], return_when=FIRST_COMPLETED)  # type: ignore[arg-type]
        if not client.endpoint.done():
            raise SandboxError(f"The trial could not be started. {record().detail}")
        endpoint = client.endpoint.result()
        live = LiveTrial(endpoint, out)
        try:
            yield live
        except Exception:
            if not endpoint.closed.is_set():
                endpoint.end(Ending.AGENT_CRASH, traceback.format_exc())
            raise
        finally:
            endpoint.closed.set()
            live.trial = record()


def _plan(suite: str | Path, client: Agent, options: Options) -> Sequence[Job]:
    scenarios = load_suite(suite, only=options.only, seed=options.seed)
    if len(scenarios) > 1:
        raise BadInput(
            f"serve plays one scenario, not {len(scenarios)}. Name it, as in --only {scenarios[0].id}"
        )
    check_http_routes(scenarios[0].domain.tools)
    jobs = plan_jobs(scenarios, [client], options)
    if len(jobs) > options.k:
        raise BadInput("serve plays one phrasing. Name it with --phrasing.")
    return jobs
