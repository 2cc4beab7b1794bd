"""Recovery on the faults that all the agents met. A fault strikes only a call that an agent makes."""

from collections import Counter
from collections.abc import Hashable, Sequence

from statewitness.analysis.estimates import Estimate, Rate
from statewitness.analysis.pairing import TrialKey, trial_key
from statewitness.analysis.sample import Sample
from statewitness.analysis.summary import TrialSummary


def under_shared_faults(samples: Sequence[Sample]) -> list[list[TrialSummary]]:
    """For each, its trials in which the same faults struck all of those that met any.

    One that errored is kept, so that it counts against its agent, as in a run's own rate.
    """
    counted = [_counted(sample) for sample in samples]
    struck = [trials if any(trial.graded for trial in trials.values()) else {} for trials in counted]
    rivals = [trials for trials in struck if trials]
    if len(rivals) < 2:
        return [[] for _ in samples]
    shared = [
        key
        for key in rivals[0]
        if all(key in trials for trials in rivals)
        and len({_fired(trials[key]) for trials in rivals if trials[key].graded}) == 1
    ]
    return [[trials[key] for key in shared if trials] for trials in struck]


def recovery_rate(trials: Sequence[TrialSummary]) -> Estimate | None:
    recovered = sum(trial.graded and trial.outcome == "recovered" for trial in trials)
    sizes = list(Counter(trial.scenario for trial in trials).values())
    return Rate(recovered, sizes, sum(not trial.graded for trial in trials)).estimate() if trials else None


def _counted(sample: Sample) -> dict[TrialKey, TrialSummary]:
    is_rated = sample.score.faults.is_rated
    return {
        trial_key(trial): trial
        for trial in sample.trials
        if is_rated(trial) and not trial.excused and (trial.outcome or not trial.graded)
    }


def _fired(trial: TrialSummary) -> Hashable:
    return frozenset((each.tool, each.kind, each.effect, each.nth) for each in trial.faults if each.fired)
