"""Running and replaying from Python. The command line calls these and nothing more."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import count
from pathlib import Path

from statewitness.agents.replay import Replay
from statewitness.agents.specs import DEFAULT_TIMEOUT, AgentOptions, AgentSpec, make_agent
from statewitness.customers.casting import cast
from statewitness.importers.conversations import read_conversations
from statewitness.runs.folder import RunFolder
from statewitness.runs.manifest import Manifest
from statewitness.runs.proof import prove
from statewitness.runs.results import Run
from statewitness.runs.runner import Progress, execute, open_sandbox
from statewitness.runs.trial import Job, Trial, play
from statewitness.scenario.reader import digest
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import load_suite, scenario_files
from statewitness_sandbox.errors import BadInput, unknown

DEFAULT_CONCURRENCY = 4


def run(
    suite: str | Path,
    agents: AgentSpec | Sequence[AgentSpec] = "reference",
    *,
    customer: str | None = None,
    k: int = 1,
    only: str | Sequence[str] = (),
    seed: int = 0,
    sandbox: str = "embedded",
    base_url: str | None = None,
    max_calls: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    concurrency: int = DEFAULT_CONCURRENCY,
    out: str | Path | None = None,
    progress: Progress = lambda done, total: None,
) -> Run:
    """Play `k` trials of each scenario with each agent. The same `out` resumes.

    Raises `BadInput` before anything is run. Trials that fail or error are results, not exceptions.
    """
    _positive(k=k, concurrency=concurrency, timeout=timeout, max_calls=max_calls)
    specs = [agents] if isinstance(agents, str) or callable(agents) else list(agents)
    players = [make_agent(spec, AgentOptions(base_url, timeout)) for spec in specs]
    if not players:
        raise BadInput("Name at least one agent.")
    if twice := [name for name, times in Counter(agent.name for agent in players).items() if times > 1]:
        raise BadInput(
            f"Two agents are called {twice[0]}. Each needs a name of its own; for more trials, use -k."
        )
    scenarios = load_suite(suite, only=only, seed=seed)
    casts = [cast(scenario, customer) for scenario in scenarios]
    prove(scenarios)
    jobs = [
        Job(scenario, agent, caster, trial, max_calls)
        for scenario, caster in zip(scenarios, casts, strict=True)
        for agent in players
        for trial in range(k)
    ]
    return _execute(jobs, Manifest.of(jobs, str(suite), seed, sandbox), out, concurrency, progress)


def replay(
    suite: str | Path,
    file: str | Path,
    *,
    only: str | Sequence[str] = (),
    seed: int = 0,
    sandbox: str = "embedded",
    max_calls: int | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    out: str | Path | None = None,
    progress: Progress = lambda done, total: None,
) -> Run:
    """Execute the calls of recorded conversations again, and judge them."""
    _positive(concurrency=concurrency, max_calls=max_calls)
    recordings, known = read_conversations(Path(file)), scenario_files(suite)
    chosen = scenario_files(suite, only)
    for recording in recordings:
        if recording.scenario not in known and not only:
            raise BadInput(f"{recording.place}: " + unknown("scenario", recording.scenario, known))
    if not (recordings := [recording for recording in recordings if recording.scenario in chosen]):
        raise BadInput(f"{file} has no conversation for these scenarios.")
    scenarios = load_suite(suite, only=[recording.scenario for recording in recordings], seed=seed)
    prove(scenarios)
    identity = {"conversations": digest([(each.scenario, each.turns, each.ending) for each in recordings])}
    jobs = []
    for scenario in scenarios:
        for trial, recording in enumerate(each for each in recordings if each.scenario == scenario.id):
            agent = Replay(f"replay:{Path(file).name}", identity, recording, scenario)
            jobs.append(Job(scenario, agent, agent.customer, trial, max_calls))
    return _execute(jobs, Manifest.of(jobs, str(suite), seed, sandbox), out, concurrency, progress)


def run_trial(
    scenario: Scenario,
    agent: AgentSpec,
    *,
    customer: str | None = None,
    sandbox: str = "embedded",
    base_url: str | None = None,
    max_calls: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Trial:
    """Play one trial of a scenario from `load_suite`, and write nothing."""
    _positive(timeout=timeout, max_calls=max_calls)
    job = Job(
        scenario, make_agent(agent, AgentOptions(base_url, timeout)), cast(scenario, customer), 0, max_calls
    )
    prove([scenario])
    with open_sandbox(sandbox) as box:
        box.prepare([scenario.stage])
        return play(job, box)


def new_run_path() -> Path:
    stem = f"runs/{datetime.now():%Y-%m-%d-%H%M%S}"
    return next(path for n in count(1) if not (path := Path(stem + f"-{n}" * (n > 1))).exists())


def _execute(
    jobs: list[Job], plan: Manifest, out: str | Path | None, concurrency: int, progress: Progress
) -> Run:
    folder = RunFolder(new_run_path() if out is None else Path(out))
    execute(jobs, plan, folder, concurrency, progress)
    return Run(folder)


def _positive(**options: float | None) -> None:
    for name, value in options.items():
        if value is not None and not 0 < value <= 1_000_000:
            raise BadInput(f"{name} must be above 0 and at most 1,000,000, not {value}.")
