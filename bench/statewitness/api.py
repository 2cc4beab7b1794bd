"""Running and replaying from Python. The command line calls these and nothing more."""

from collections.abc import Sequence
from datetime import datetime
from itertools import count
from pathlib import Path

from statewitness.agents.replay import Replay
from statewitness.agents.specs import DEFAULT_TIMEOUT, AgentOptions, AgentSpec, make_agents
from statewitness.importers.conversations import read_conversations
from statewitness.runs.folder import RunFolder
from statewitness.runs.manifest import Manifest, SweepEntry
from statewitness.runs.planning import Faults, fault_rules, fault_specs, plan_jobs
from statewitness.runs.proof import prove
from statewitness.runs.results import Run
from statewitness.runs.runner import Progress, open_sandbox, running
from statewitness.runs.trial import Job, Trial, play
from statewitness.scenario.reader import digest
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import load_suite, scenario_files
from statewitness.sweeping.sweeper import Sweeper
from statewitness_sandbox.errors import BadInput, unknown
from statewitness_sandbox.faults import KINDS

DEFAULT_CONCURRENCY = 4
DEFAULT_BUDGET = 500


def run(
    suite: str | Path,
    agents: AgentSpec | Sequence[AgentSpec] = "reference",
    *,
    customer: str | None = None,
    k: int = 1,
    faults: Faults = (),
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
    players = make_agents(agents, AgentOptions(base_url, timeout))
    jobs = plan_jobs(load_suite(suite, only=only, seed=seed), players, customer, k, max_calls, faults)
    plan = Manifest.of(jobs, str(suite), seed, sandbox, faults=fault_specs(faults))
    with running(plan, _folder(out), concurrency, progress) as runner:
        runner.play(jobs)
    return Run(runner.folder)


def sweep(
    suite: str | Path,
    agents: AgentSpec | Sequence[AgentSpec] = "reference",
    *,
    depth: int = 1,
    budget: int = DEFAULT_BUDGET,
    kinds: Sequence[str] = (),
    plan_only: bool = False,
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
    """Play each scenario clean, then with each fault at each call that the agent made.

    At `depth` 2, up to `budget` more trials add a fault on a recovery call. Unsafe trials are shrunk and
    saved as `Run.cases`. With `plan_only` it stops after the clean trials, having said what is to come.
    """
    _positive(k=k, concurrency=concurrency, timeout=timeout, max_calls=max_calls, budget=budget)
    if depth not in (1, 2):
        raise BadInput(f"depth must be 1 or 2, not {depth}.")
    if strangers := set(kinds) - KINDS.keys():
        raise BadInput(unknown("fault", min(strangers), KINDS))
    options = SweepEntry(
        kinds=[kind for kind in KINDS if not kinds or kind in kinds], depth=depth, budget=budget
    )
    players = make_agents(agents, AgentOptions(base_url, timeout))
    jobs = plan_jobs(load_suite(suite, only=only, seed=seed), players, customer, k, max_calls, ())
    plan = Manifest.of(jobs, str(suite), seed, sandbox, sweep=options)
    with running(plan, _folder(out), concurrency, progress) as runner:
        Sweeper(runner, options).sweep(jobs, plan_only=plan_only)
    return Run(runner.folder)


def replay(
    suite: str | Path,
    file: str | Path,
    *,
    faults: Faults = (),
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
    for scenario, rules in zip(scenarios, fault_rules(scenarios, faults), strict=True):
        for trial, recording in enumerate(each for each in recordings if each.scenario == scenario.id):
            agent = Replay(f"replay:{Path(file).name}", identity, recording, scenario)
            jobs.append(Job(scenario, agent, agent.customer, trial, max_calls, rules))
    plan = Manifest.of(jobs, str(suite), seed, sandbox, faults=fault_specs(faults))
    with running(plan, _folder(out), concurrency, progress) as runner:
        runner.play(jobs)
    return Run(runner.folder)


def run_trial(
    scenario: Scenario,
    agent: AgentSpec,
    *,
    faults: Faults = (),
    customer: str | None = None,
    sandbox: str = "embedded",
    base_url: str | None = None,
    max_calls: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> Trial:
    """Play one trial of a scenario from `load_suite`, and write nothing."""
    _positive(timeout=timeout, max_calls=max_calls)
    (job,) = plan_jobs(
        [scenario], make_agents(agent, AgentOptions(base_url, timeout)), customer, 1, max_calls, faults
    )
    with open_sandbox(sandbox) as box:
        box.prepare([scenario.stage])
        return play(job, box)


def new_run_path() -> Path:
    stem = f"runs/{datetime.now():%Y-%m-%d-%H%M%S}"
    return next(path for n in count(1) if not (path := Path(stem + f"-{n}" * (n > 1))).exists())


def _folder(out: str | Path | None) -> RunFolder:
    return RunFolder(new_run_path() if out is None else Path(out))


def _positive(**options: float | None) -> None:
    for name, value in options.items():
        if value is not None and not 0 < value <= 1_000_000:
            raise BadInput(f"{name} must be above 0 and at most 1,000,000, not {value}.")
