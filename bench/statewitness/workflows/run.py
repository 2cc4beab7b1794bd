"""Running, sweeping and replaying from Python. Keyword options are the fields of `Options`.

Each raises `BadInput` before anything is run. Trials that fail or error are results, not exceptions.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from statewitness.agents.specs import AgentSpec, make_agents
from statewitness.analysis.run import Run, RunLike
from statewitness.core.options import Options, SweepOptions
from statewitness.core.record import Trial
from statewitness.execution.planning import plan_jobs
from statewitness.execution.real_clock import starting_now
from statewitness.execution.runner import running
from statewitness.execution.sandboxes import prepared_sandbox
from statewitness.gating.file import load_gate
from statewitness.report.progress import shows_progress
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import load_suite
from statewitness.store.manifest import Manifest
from statewitness.store.sweep_entry import SweepEntry
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.workflows.examination.examined_plan import ExaminedPlan, examined_plan
from statewitness.workflows.replay import plan_replays
from statewitness.workflows.rerun.plan import Rerun
from statewitness.workflows.sweep.forecast import announce_guesses
from statewitness.workflows.sweep.sweeper import Sweeper
from statewitness_sandbox.backend.scope import applications, stops_applications
from statewitness_sandbox.errors import BadInput

Agents = AgentSpec | Sequence[AgentSpec]
Planner = Callable[[Options], Sequence[Job]]


@stops_applications
@shows_progress
def run(
    suite: str | Path | None = None,
    agents: Agents | None = None,
    *,
    failed: RunLike | None = None,
    **options: Any,
) -> Run:
    """Play `k` trials of each scenario with each agent. The same `out` resumes.

    With `failed`, play only the scenarios that did not pass in that run, and its failed faults if it is a
    sweep. What is not given is taken from it. Raises `NothingFailed` if there are none.
    """
    if failed is None:
        settings, suite = Options.of(options), _required(suite)
        return _play(examined_plan(_planner(suite, agents, settings), settings), suite)
    rerun = Rerun(failed, suite, agents, Options, options)
    with applications(rerun.options.sandbox):
        plan = examined_plan(rerun.planner(), rerun.options)
        first, repeats = rerun.split(plan.jobs)
        faults = rerun.failed_faults(first)
        manifest = rerun.marked(plan.manifest(rerun.suite, rerun.sweep_entry() if faults else None))
        with running(manifest, plan.jobs, plan.options) as runner:
            if faults:
                Sweeper(runner, SweepOptions(), load_gate(manifest)).play_again(first, repeats, faults)
            else:
                runner.play(plan.jobs)
    return Run(runner.folder)


@stops_applications
@shows_progress
def sweep(
    suite: str | Path | None = None,
    agents: Agents | None = None,
    *,
    failed: RunLike | None = None,
    **options: Any,
) -> Run:
    """Play each scenario clean, then with each fault at each call that the agent made, or a `cover` of them.

    Unsafe trials are shrunk and saved as `Run.cases`. `SweepOptions` lists the extra options.
    With `failed`, as for `run`, sweep only the scenarios that did not pass in that run.
    """
    if failed is None:
        settings, suite = SweepOptions.of(options), _required(suite)
        return _sweep(suite, partial(_planner, suite, agents, settings), settings)
    rerun = Rerun(failed, suite, agents, SweepOptions, options)
    with applications(rerun.options.sandbox):
        return _sweep(rerun.suite, rerun.planner, rerun.options, rerun)


@stops_applications
@shows_progress
def replay(
    suite: str | Path,
    file: str | Path,
    *,
    scenario: str | None = None,
    ignore_spans: Sequence[str] = (),
    **options: Any,
) -> Run:
    """Execute recorded conversations again, and judge them. `scenario` is for those that name none."""
    planner = partial(plan_replays, suite, Path(file), scenario, ignore_spans)
    return _play(examined_plan(planner, Options.of(options)), suite)


@stops_applications
def run_trial(scenario: Scenario, agent: AgentSpec, **options: Any) -> Trial:
    """Play one trial of a scenario from `load_suite`, and write nothing."""
    settings = Options.of(options)
    jobs = examined_plan(partial(plan_jobs, [scenario], make_agents(agent, settings)), settings).jobs
    if len(jobs) > 1:
        raise BadInput("run_trial plays one trial. For more trials or phrasings, use run.")
    with prepared_sandbox(jobs, settings) as sandbox:
        sandbox.prepare([scenario.initial_state])
        return play(starting_now(jobs[0], settings), sandbox)


def _required(suite: str | Path | None) -> str | Path:
    if suite is None:
        raise BadInput("Name a suite: a folder of scenarios, one file, or a built-in one such as shop.")
    return suite


def _planner(suite: str | Path, agents: Agents | None, options: Options) -> Planner:
    players = make_agents(agents, options)
    scenarios = load_suite(suite, only=options.only, skip=options.skip, seed=options.seed)
    return partial(plan_jobs, scenarios, players)


def _sweep(
    suite: str | Path,
    make_planner: Callable[[], Planner],
    options: SweepOptions,
    rerun: Rerun[SweepOptions] | None = None,
) -> Run:
    entry = SweepEntry.of(options)

    def split(jobs: Sequence[Job]) -> tuple[Sequence[Job], Sequence[Job]]:
        return rerun.split(jobs) if rerun else (jobs, ())

    def forecast(jobs: Sequence[Job], chosen: SweepOptions) -> None:
        planned = Manifest.of(jobs, str(suite), chosen, entry)
        announce_guesses(*split(jobs), chosen, load_gate(planned), planned)

    plan = examined_plan(make_planner(), options, forecast)
    manifest, (first, repeats) = plan.manifest(suite, entry), split(plan.jobs)
    faults = rerun.failed_faults(first) if rerun else ()
    with running(rerun.marked(manifest) if rerun else manifest, plan.jobs, plan.options) as runner:
        Sweeper(runner, options, load_gate(manifest)).sweep(first, repeats, faults)
    return Run(runner.folder)


def _play(plan: ExaminedPlan[Options], suite: str | Path) -> Run:
    with running(plan.manifest(suite), plan.jobs, plan.options) as runner:
        runner.play(plan.jobs)
    return Run(runner.folder)
