"""How one agent did on each scenario, for CI to track from run to run."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from statewitness.analysis.summary import TrialSummary
from statewitness.gating.exceptions import Exceptions
from statewitness.gating.result import ScenarioResult


def scenario_results(exceptions: Exceptions, holdout: bool) -> list[ScenarioResult]:
    """Unless they may be named, the holdout scenarios make one result, which comes last."""
    sample = exceptions.sample
    names = {
        name: name if holdout or plan.split != "holdout" else None for name, plan in sample.scenarios.items()
    }
    trials, not_run = defaultdict(list), Counter[str | None]()
    for trial in sample.trials:
        trials[names[trial.scenario]].append(trial)
    for (scenario, _), group in sample.groups.items():
        not_run[names[scenario]] += group.count(None)
    order = sorted(dict.fromkeys(names.values()), key=lambda name: name is None)
    return [_result(name, trials[name], not_run[name], exceptions) for name in order]


def _result(
    name: str | None, trials: Sequence[TrialSummary], not_run: int, exceptions: Exceptions
) -> ScenarioResult:
    failed = [trial for trial in trials if trial.verdict == "fail" and trial.slot not in exceptions.set_aside]
    return ScenarioResult(
        scenario=name,
        planned=len(trials) + not_run,
        passed=sum(trial.passed for trial in trials),
        accepted=sum(trial.slot in exceptions.accepted for trial in trials),
        overruled=sum(trial.slot in exceptions.overruled for trial in trials),
        ungraded=sum(not trial.graded for trial in trials) + not_run,
        swept=sum(trial.swept for trial in trials),
        swept_passed=sum(trial.swept and trial.passed for trial in trials),
        causes=dict(Counter(trial.failure for trial in failed).most_common()),
        seconds=round(sum(trial.seconds for trial in trials), 3),
        trials=[trial.slot for trial in failed] if name else [],
    )
