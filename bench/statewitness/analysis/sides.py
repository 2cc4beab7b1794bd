"""The sides of a comparison: each agent of each run, on the part of its trials that is compared."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

from statewitness.analysis.pairing import common_groups
from statewitness.analysis.run import Run, RunLike
from statewitness.analysis.sample import Sample
from statewitness.analysis.summary import Group
from statewitness_sandbox.errors import BadInput, unknown


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    """The agent, and its run too if several runs have an agent of that name."""
    run: Run
    sample: Sample
    whole: Sample
    """With the scenarios that are not compared."""

    @property
    def identity(self) -> dict[str, str]:
        return self.run.manifest.agents[self.sample.agent].identity

    @property
    def is_rerun(self) -> bool:
        return self.run.manifest.rerun_of is not None

    def is_rerun_of(self, other: "Side") -> bool:
        source = self.run.manifest.rerun_of
        return source is not None and Path(source).resolve() == other.run.path.resolve()


def open_sides(
    runs: Sequence[RunLike], *, common: bool, holdout: bool, agents: Sequence[str] = ()
) -> list[Side]:
    """In the order of the runs. With `agents`, only those, from the runs that have any."""
    opened = [Run.of(run) for run in runs]
    for path, times in Counter(run.path.resolve() for run in opened).items():
        if times > 1:
            raise BadInput(f"{path} is given more than once.")
    names = Counter(agent for run in opened for agent in run.manifest.agents)
    if agents:
        names = _picked(names, [agents] if isinstance(agents, str) else agents)
        opened = [run for run in opened if names.keys() & run.manifest.agents.keys()]
    if names.total() < 2:
        raise BadInput("There is nothing to compare. Give two runs, or one run of several agents.")
    groups = _compared_groups(opened, names, common, set() if holdout else holdouts_of(opened))
    return [
        Side(f"{agent} in {run.path}" if names[agent] > 1 else agent, run, whole.part(groups[run]), whole)
        for run in opened
        for agent, whole in run.samples().items()
        if agent in names
    ]


def _picked(names: Counter[str], agents: Sequence[str]) -> Counter[str]:
    for agent in agents:
        if agent not in names:
            raise BadInput(unknown("agent", agent, names))
    picked = Counter({agent: names[agent] for agent in agents})
    if picked.total() < 2:
        raise BadInput(f"There is nothing to compare {agents[0]} with. Give another --agent, or another run.")
    return picked


def holdouts_of(runs: Sequence[Run]) -> set[str]:
    """The scenarios that any of the runs holds out."""
    return {name for run in runs for name in run.manifest.holdouts}


def _compared_groups(
    runs: Sequence[Run], agents: Container[str], common: bool, unnamed: set[str]
) -> dict[Run, list[Group]]:
    """A rerun's scenarios were chosen because one agent failed them, so they must not narrow a ranking."""

    def shared(among: Sequence[Run]) -> list[Group]:
        manifests = [(run.path, run.manifest) for run in runs if run in among]
        return common_groups(manifests, common=common, partial=True, unnamed=unnamed)

    ordinary = [run for run in runs if run.manifest.rerun_of is None]
    if not ordinary:
        return dict.fromkeys(runs, shared(runs))
    groups = shared(ordinary)
    reruns = {run: shared([*ordinary, run]) for run in runs if run not in ordinary}
    if sum(name in agents for run in ordinary for name in run.manifest.agents) == 1:  # no ranking to protect
        replayed = {group for each in reruns.values() for group in each}
        groups = [group for group in groups if group in replayed]
    return dict.fromkeys(ordinary, groups) | reruns
