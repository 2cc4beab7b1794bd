"""Finding the baseline's trials to compare a candidate with."""

from pathlib import Path

from statewitness.analysis.pairing import common_groups
from statewitness.analysis.run import Run
from statewitness.analysis.sample import Sample
from statewitness.gating.file import Baseline
from statewitness.store.manifest import Manifest
from statewitness_sandbox.errors import BadInput

NO_BASELINE = "The gate asks for a baseline, and none was given. Add --baseline RUN."


def both_sides(
    rule: Baseline, earlier: Run, path: Path, plan: Manifest, ours: Sample, holdout: bool = False
) -> tuple[Sample, Sample]:
    """The baseline's trials and the candidate's, on the scenarios that they share."""
    if source := earlier.manifest.rerun_of:
        raise BadInput(
            f"{earlier.path} cannot be a baseline: it played again only what did not pass in {source} "
            "(--failed). Give a run that was played without --failed."
        )
    agents = list(earlier.manifest.agents)
    name = rule.agent or (agents[0] if len(agents) == 1 else ours.agent)
    if name not in agents and not rule.agent:
        raise BadInput(
            f"{earlier.path} has several agents, and none is {ours.agent}. "
            f"Name one as baseline.agent in the gate file: {', '.join(agents)}."
        )
    if name == ours.agent and earlier.path.resolve() == path.resolve():
        raise BadInput(
            f"{name} in {path} would be its own baseline, and could never fall behind. "
            "Give an earlier run, or judge another of this run's agents with --agent."
        )
    unnamed = set() if holdout else earlier.manifest.holdouts | plan.holdouts
    groups = common_groups(
        [(earlier.path, earlier.manifest), (path, plan)], common=rule.common, unnamed=unnamed
    )
    return earlier.samples(name)[name].part(groups), ours.part(groups)
