"""Running, sweeping and replaying from Python. Keyword options are the fields of `Options`.

Each raises `BadInput` before anything is run. Trials that fail or error are results, not exceptions.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from statewitness.agents.specs import AgentSpec, make_agents
from statewitness.analysis.run import Run
from statewitness.core.options import Options, SweepOptions
from statewitness.core.record import Trial
from statewitness.execution.planning import plan_jobs
from statewitness.execution.runner import running
from statewitness.execution.sandboxes import prepared_sandbox
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import load_suite
from statewitness.store.manifest import Manifest, SweepEntry
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.workflows.replay import plan_replays
from statewitness.workflows.sweep.sweeper import Sweeper
from statewitness_sandbox.errors import BadInput

Agents = AgentSpec | Sequence[AgentSpec]


def run(suite: str | Path, agents: Agents | None = None, **options: Any) -> Run:
    """Play `k` trials of each scenario with each agent. The same `out` resumes."""
    settings = Options.of(options)
    return _play(_plan(suite, agents, settings), suite, settings)


def sweep(suite: str | Path, agents: Agents | None = None, **options: Any) -> Run:
    """Play each scenario clean, then with each fault at each call that the agent made.

    Unsafe trials are shrunk and saved as `Run.cases`. `SweepOptions` lists the extra options.
    """
    settings = SweepOptions.of(options)
    entry = SweepEntry.of(settings)
    jobs = _plan(suite, agents, settings)
    with running(Manifest.of(jobs, str(suite), settings, entry), jobs, settings) as runner:
        Sweeper(runner, entry).sweep(jobs, plan_only=settings.plan_only)
    return Run(runner.folder)


def replay(suite: str | Path, file: str | Path, **options: Any) -> Run:
    """Execute the calls of recorded conversations again, and judge them."""
    settings = Options.of(options)
    return _play(plan_replays(suite, Path(file), settings), suite, settings)


def run_trial(scenario: Scenario, agent: AgentSpec, **options: Any) -> Trial:
    """Play one trial of a scenario from `load_suite`, and write nothing."""
    settings = Options.of(options)
    jobs = plan_jobs([scenario], make_agents(agent, settings), settings)
    if len(jobs) > 1:
        raise BadInput("run_trial plays one trial. For more trials or phrasings, use run.")
    with prepared_sandbox(jobs, settings) as sandbox:
        sandbox.prepare([scenario.initial_state])
        return play(jobs[0], sandbox)


def _plan(suite: str | Path, agents: Agents | None, options: Options) -> Sequence[Job]:
    players = make_agents(agents, options)
    return plan_jobs(load_suite(suite, only=options.only, seed=options.seed), players, options)


def _play(jobs: Sequence[Job], suite: str | Path, options: Options) -> Run:
    with running(Manifest.of(jobs, str(suite), options), jobs, options) as runner:
        runner.play(jobs)
    return Run(runner.folder)
