"""Where a draft's trial comes from: a stored run, or a stub that is played once."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from statewitness.agents.specs import AgentSpec, make_agents
from statewitness.analysis.run import Run
from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.customers.agreeing import Agreeing
from statewitness.customers.factory import CustomerFactory
from statewitness.execution.sandboxes import open_sandbox, prepared_sandbox
from statewitness.language.model_reader import make_reader
from statewitness.scenario.reader import ScenarioReader
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import scenario_files
from statewitness.trial.agent import Agent
from statewitness.trial.job import Job
from statewitness.trial.play import play
from statewitness.trial.toolbox import Toolbox, check_tool_names
from statewitness.workflows.drafting.drafter import Draft, require_new, write_draft
from statewitness_sandbox import BadInput
from statewitness_sandbox.backend.scope import stops_applications

_UNUSED = ("faults", "judge", "k", "max_cost", "max_tokens", "out", "cluster")


@stops_applications
def draft(
    source: str | Path | Run,
    scenario: str | None = None,
    *,
    out: str | Path,
    agent: AgentSpec | None = None,
    trial: int | None = None,
    suite: str | Path | None = None,
    **options: Any,
) -> Draft:
    """Write a scenario from a trial of a stored run, or from one that `agent` now plays of a stub.

    Of a run, `scenario`, `agent` and `trial` choose the trial, and `suite` says where the suite is now.
    """
    settings, path = Options.of(options), Path(out)
    if isinstance(source, Run) or not Path(source).is_file():
        played, shown = _recorded(Run.of(source), scenario, agent, trial, suite)
        require_new(path)
        with open_sandbox(settings.sandbox, settings.timeout) as sandbox:
            return write_draft(played, shown, path, sandbox)
    if agent is None or scenario or suite or trial is not None:
        raise BadInput(
            f"For a stub, name only the agent that is to do the job: draft {source} --agent SPEC --out FILE. "
            f"To do it yourself: serve {source} --draft FILE"
        )
    (player, *_) = make_agents(agent, settings)
    if player.calibration:
        raise BadInput(
            f"{player.name} follows a solution, and a stub has none. Name an agent that you trust."
        )
    return show_and_draft(stub_job(source, player, settings, path), settings, path)


def stub_job(stub: str | Path, agent: Agent, options: Options, out: Path) -> Job:
    if unused := options.model_fields_set.intersection(_UNUSED):
        raise BadInput(
            f"The option {min(unused)} does not apply: a stub is played once, and is not recorded."
        )
    if len(files := scenario_files(stub, options.only, options.skip)) > 1:
        raise BadInput(f"A draft is made from one scenario, not {len(files)}. Name its file.")
    scenario = ScenarioReader(options.seed).read(*files.values(), stub=True).redraw(options.draw or 0)
    check_tool_names([scenario], options.tools)
    phrasing, customer = next(iter(CustomerFactory(options).phrasings([scenario])[0].items()))
    job = Job(scenario, agent, customer, max_calls=options.max_calls, phrasing=phrasing)
    if scenario.script and not scenario.script.wants:
        job = replace(job, customer=partial(Agreeing, customer))
    require_new(out)
    toolbox = Toolbox.of(scenario, options.tools, options.distractors)
    return replace(job, toolbox=toolbox, reader=make_reader(options))


def show_and_draft(job: Job, options: Options, out: Path) -> Draft:
    """The trial is neither stored nor returned, since with no target its verdict would mean nothing."""
    with prepared_sandbox([job], options) as sandbox:
        sandbox.prepare([job.scenario.initial_state])
        shown = play(job, sandbox)
    with open_sandbox(options.sandbox) as sandbox:
        return write_draft(job.scenario, shown, out, sandbox)


def _recorded(
    run: Run, name: str | None, agent: AgentSpec | None, number: int | None, suite: str | Path | None
) -> tuple[Scenario, Trial]:
    """The first trial that met no fault, preferring one that passed."""
    if name is None and len(known := run.manifest.scenarios) > 1:
        raise BadInput(f"{run.path} has {len(known)} scenarios. Name one, such as {next(iter(known))}.")
    if agent is None and len(agents := run.manifest.agents) > 1:
        raise BadInput(f"{run.path} has several agents. Name one with --agent: {', '.join(agents)}.")
    trials = (
        each
        for each in run.trials(name, None if agent is None else str(agent))
        if number in (None, each.trial) and not any(f.fired and not f.is_event for f in each.faults)
    )
    shown = min(trials, key=lambda each: (not each.ending.is_natural, each.verdict != "pass"), default=None)
    if shown is None:
        raise BadInput(
            f"{run.path} has no such trial without faults. Have the job done afresh: draft FILE --agent SPEC"
        )
    try:
        (file,) = scenario_files(suite or run.manifest.suite, [shown.scenario]).values()
    except BadInput as error:
        raise BadInput(f"{error} Say where the run's suite is with --suite.") from None
    scenario = ScenarioReader(run.manifest.seed).read(file, stub=True).redraw(shown.draw)
    if shown.rows_hash not in ("", scenario.hashes["rows"]):
        raise BadInput(f"The starting rows of {file} have changed since that trial. Play it again.")
    return scenario, shown
