"""Opening a sandbox by its name, and preparing agents for it."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from statewitness.core.options import Options
from statewitness.trial.agent import Agent
from statewitness.trial.job import Job
from statewitness.trial.probe import preflight
from statewitness_sandbox.contracts.world import DEADLINE_SECONDS, Sandbox
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.errors import SandboxError

log = logging.getLogger(__name__)

_MIN_DOCKER_DEADLINE_SECONDS = 15


@contextmanager
def open_sandbox(name: str, timeout: float = DEADLINE_SECONDS) -> Iterator[Sandbox]:
    sandbox = _sandbox(name, min(timeout, DEADLINE_SECONDS))
    try:
        yield sandbox
    finally:
        try:
            sandbox.close()
        except SandboxError as error:  # a failure to clear up does not undo the results
            log.warning("%s", error)


def _sandbox(name: str, deadline: float) -> Sandbox:
    if name == "embedded":
        return Embedded(deadline)
    from statewitness_sandbox.docker.sandbox import Docker  # its SDK is slow to import

    return Docker(notify=log.info, deadline=max(deadline, _MIN_DOCKER_DEADLINE_SECONDS))


@contextmanager
def prepared_sandbox(jobs: Sequence[Job], options: Options) -> Iterator[Sandbox]:
    """An open sandbox, with every agent prepared for its trials."""
    with open_sandbox(options.sandbox, options.timeout) as sandbox, ExitStack() as stack:
        by_agent: dict[Agent, list[Job]] = defaultdict(list)
        for job in jobs:
            by_agent[job.agent].append(job)
        for agent, its_jobs in by_agent.items():
            stack.enter_context(agent.prepare(preflight(its_jobs, sandbox)))
        yield sandbox
