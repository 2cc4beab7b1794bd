"""What each agent of a run did not pass."""

from collections.abc import Collection
from dataclasses import dataclass

from statewitness.analysis.run import Run
from statewitness.analysis.sample import Sample
from statewitness.analysis.summary import TrialSummary
from statewitness.gating.exceptions import Exceptions
from statewitness.gating.file import Accept
from statewitness_sandbox.errors import BadInput


@dataclass(frozen=True)
class Failures:
    """Of one agent. A trial that errored or was not run did not pass."""

    scenarios: set[str]
    under_faults: list[TrialSummary]
    """The swept trials that did not pass."""
    is_sweep_unfinished: bool
    """If so, any scenario may lack trials with faults: a run does not record whose they are."""

    @classmethod
    def by_agent(cls, run: Run) -> dict[str, "Failures"]:
        """A trial did not pass if either the checks or a person failed it."""
        manifest = run.manifest
        if manifest.graded_too_soon:
            raise BadInput(
                f"No pass in {run.path} can be trusted, so play it all again. {manifest.graded_too_soon}"
            )
        return {
            name: cls._of(Exceptions.of(Accept(), sample, run.folder).sample, bool(manifest.sweep))
            for name, sample in run.samples().items()
        }

    @classmethod
    def _of(cls, sample: Sample, is_sweep: bool) -> "Failures":
        clean = {
            name for (name, _), trials in sample.groups.items() if not all(t and t.passed for t in trials)
        }
        swept = [trial for trial in sample.swept if not trial.passed]
        never_planned = not sample.swept and any(trial.measures.get("calls") for trial in sample.clean)
        unfinished = is_sweep and (sample.score.not_run > 0 or never_planned)
        return cls(clean | {trial.scenario for trial in swept}, swept, unfinished)

    def to_play(self, planned: Collection[str], sweeps: bool) -> set[str]:
        """Only a sweep can make up for the faults that the run never tried."""
        return set(planned) if sweeps and self.is_sweep_unfinished else self.scenarios
