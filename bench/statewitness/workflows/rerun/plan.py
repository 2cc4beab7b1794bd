"""The agents, scenarios and faults of a rerun."""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Generic

from statewitness.agents.specs import AgentSpec, make_agents
from statewitness.analysis.run import Run, RunLike
from statewitness.analysis.wording import several
from statewitness.core.config import Chosen
from statewitness.core.options import Options, SweepOptions
from statewitness.execution.planning import plan_jobs
from statewitness.gating.certification import Certification
from statewitness.scenario.suite import load_suite, scenario_files
from statewitness.store.folder import list_differences, without_history
from statewitness.store.manifest import Manifest
from statewitness.store.sweep_entry import SweepEntry
from statewitness.trial.job import Job
from statewitness.workflows.rerun.failures import Failures
from statewitness.workflows.rerun.settings import (
    agent_specs,
    inherited_options,
    narrowed,
    require_same_servers,
)
from statewitness.workflows.sweep.plan import FailedFault
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.faults.registry import fault_kinds

log = logging.getLogger(__name__)

_MOST_NAMED = 5


class NothingFailed(BadInput):
    """The run given as `failed` has nothing to play again."""


class Rerun(Generic[Chosen]):
    """Every agent plays every scenario that any of them did not pass, so that they stay comparable.

    An agent that the source does not have, such as a renamed one, takes over the failures of all.
    """

    def __init__(
        self,
        source: RunLike,
        suite: str | Path | None,
        agents: AgentSpec | Sequence[AgentSpec] | None,
        kind: type[Chosen],
        given: Mapping[str, Any],
    ) -> None:
        if not isinstance(source, Run | str | Path):
            raise BadInput(f"failed: expected a run or its folder, not {source!r}.")
        self._source = source = Run(source.path if isinstance(source, Run) else source)
        self._sweeps, self._given = issubclass(kind, SweepOptions), given
        self._inherited = inherited_options(source, kind, given)
        options = kind.of({**self._inherited, **given})
        if options.out and options.out.resolve() == source.path.resolve():
            raise BadInput(f"--failed never changes {source.path}. Give --out a folder of its own.")
        self.suite = suite or source.manifest.suite
        self._present = self._ids_in_suite(is_given=bool(suite))
        chosen = scenario_files(self.suite, options.only, options.skip)
        self._failures = Failures.by_agent(source)
        named = [] if agents is None else make_agents(agents, options)
        self._names = names = self._choose(
            [each.name for each in named] or list(self._failures), chosen, not options.only
        )
        failing = [name for name in self._failures if not self._not_passed([name]).isdisjoint(names)]
        self.agents = named or make_agents(agent_specs(source, failing), options)
        if "base_url" not in given:
            require_same_servers(source, self.agents)
        self.options = narrowed(options, self._inherited, source.manifest, names)
        log.info(
            "Playing again %s that did not pass in %s, with %s.",
            *(several(len(names), "scenario"), source.path, ", ".join(each.name for each in self.agents)),
        )
        if self._inherited:
            log.info("Taken from that run: %s.", _in_words(self._inherited))

    def planner(self) -> Callable[[Options], Sequence[Job]]:
        """Reading the scenarios may start an application, so the run's sandbox must be in scope."""
        scenarios = load_suite(self.suite, only=self._names, seed=self.options.seed)
        return partial(plan_jobs, scenarios, self.agents)

    def _ids_in_suite(self, is_given: bool) -> set[str]:
        try:
            return set(scenario_files(self.suite))
        except BadInput as error:
            if is_given:
                raise
            raise BadInput(f"The suite of {self._source.path} is not here, so name it. {error}") from None

    def _failures_of(self, agent: str) -> list[Failures]:
        return [self._failures[agent]] if agent in self._failures else list(self._failures.values())

    def _not_passed(self, agents: Iterable[str]) -> set[str]:
        planned = self._source.manifest.scenarios
        failures = (each for agent in agents for each in self._failures_of(agent))
        return {name for each in failures for name in each.to_play(planned, self._sweeps)}

    def _choose(self, agents: Sequence[str], chosen: Collection[str], is_whole_suite: bool) -> list[str]:
        path, not_passed, gaps = self._source.path, self._not_passed(agents), []
        if is_whole_suite and (removed := not_passed - self._present):
            gaps.append(f"Not passed in {path}, and no longer in {self.suite}: {self._listed(removed)}.")
        if not self._sweeps and any(
            f.is_sweep_unfinished for each in agents for f in self._failures_of(each)
        ):
            gaps.append(
                f"The sweep of {path} is unfinished, and run cannot play the faults that it never tried. "
                "Resume it, or use sweep --failed."
            )
        if names := [name for name in chosen if name in not_passed]:
            for gap in gaps:
                log.warning("warning: %s", gap)
            return names
        if gaps:
            raise BadInput(" ".join([*gaps, "There is nothing else to play again."]))
        if not_passed:
            left_out = several(len(not_passed), "scenario")
            raise NothingFailed(f"Nothing was played: --only or --skip leaves out the {left_out} not passed.")
        passing = agents if self._failures.keys() >= set(agents) else self._failures
        raise NothingFailed(f"Nothing was played: {', '.join(passing)} passed every trial in {path}.")

    def _is_holdout(self, name: str) -> bool:
        return self._source.manifest.scenarios[name].split == "holdout"

    def _listed(self, names: Collection[str]) -> str:
        named = sorted(name for name in names if not self._is_holdout(name))[:_MOST_NAMED]
        rest = len(names) - len(named)
        return ", ".join([*named, several(rest, "scenario") + " not named here"] if rest else named)

    def split(self, jobs: Sequence[Job]) -> tuple[list[Job], list[Job]]:
        """The trials to put faults on, and the rest. Unless `k` is given, no more than the source swept."""
        source = self._source
        swept_some = not source.manifest.sweep or source.manifest.rerun_of or Certification.read(source.path)
        if "k" in self._given or not swept_some:
            return list(jobs), []
        swept = {(trial.scenario, trial.slot[3]) for trial in source.summaries.values() if trial.swept}
        first, repeats = list[Job](), list[Job]()
        for job in jobs:
            (repeats if job.trial and (job.scenario.id, job.trial) not in swept else first).append(job)
        return first, repeats

    def failed_faults(self, clean: Sequence[Job]) -> list[FailedFault]:
        """Each swept trial that did not pass, on the same clean trial or else on its scenario's first."""
        jobs: dict[tuple[str, str], dict[tuple[str, int], Job]] = defaultdict(dict)
        for job in clean:
            jobs[job.agent.name, job.scenario.id][job.planned_phrasing, job.trial] = job
        kinds = self.options.kinds if isinstance(self.options, SweepOptions) else ()
        found, left_out, known = [], 0, kinds if "kinds" in self._given and kinds else fault_kinds()
        for agent in (each.name for each in self.agents):
            failures = (trial for each in self._failures_of(agent) for trial in each.under_faults)
            chosen = [trial for trial in failures if (agent, trial.scenario) in jobs]
            records = self._source.folder.read_at((trial.offset for trial in chosen), without_history)
            for summary, trial in zip(chosen, records, strict=True):
                own = jobs[agent, trial.scenario]
                job = own.get((summary.planned_phrasing, trial.trial)) or next(iter(own.values()))
                tools = job.scenario.domain.tools
                if all(each.tool in tools and each.kind in known for each in trial.faults if each.swept):
                    found.append(FailedFault(job, trial))
                else:
                    left_out += 1
        if left_out:
            log.warning(
                "warning: Not played again, since the tool or the kind of fault is not in this run: %s.",
                several(left_out, "failure") + " under faults",
            )
        return found

    def sweep_entry(self) -> SweepEntry:
        """For a `run` that plays failed faults again. It draws no sample, so it is not a cover."""
        sweep = self._source.manifest.sweep
        assert sweep
        return SweepEntry(kinds=sweep.kinds, depth=sweep.depth, budget=sweep.budget)

    def marked(self, plan: Manifest) -> Manifest:
        """The plan as that of a rerun. Warns of whatever would keep its trials apart from the source's."""
        source = self._source.manifest
        update: dict[str, Any] = {"rerun_of": str(self._source.path)}
        update |= {name: getattr(source, name) for name in ("faults", "tools") if name in self._inherited}
        if plan.sweep and source.sweep and not self._sweeps:  # for a `sweep --failed` of this run
            cover = (source.options or {}).get("cover", source.sweep.cover)
            update["options"] = {**(plan.options or {}), "cover": cover}
        plan = plan.model_copy(update=update)
        differences = (
            each.text.replace(name, "a holdout scenario") if name and self._is_holdout(name) else each.text
            for each in source.mismatches(plan)
            if not each.harmless and ((name := each.scenario) is None or name in plan.scenarios)
        )
        if listed := list_differences([*self._other_trials(), *differences]):
            log.warning("warning: This is not like for like with %s.%s", self._source.path, listed)
        return plan

    def _other_trials(self) -> Iterator[str]:
        """A failure may depend on the rows and the phrasing that its trial drew."""
        source, k = self._source.manifest, self.options.k
        if "draw" in self._given and self.options.draw != source.draw:
            yield f"draw: was {source.draw}, is now {self.options.draw}"
        if k < (was := max(source.scenarios[name].trials for name in self._names)):
            yield f"k: was {was}, is now {k}, so a trial that failed may not be played"


def _in_words(options: Mapping[str, Any]) -> str:
    shown = {name: " ".join(value) if isinstance(value, tuple) else value for name, value in options.items()}
    if options.get("kinds") == tuple(fault_kinds()):
        shown["kinds"] = "all"
    return ", ".join(name if value is True else f"{name} {value}" for name, value in shown.items())
