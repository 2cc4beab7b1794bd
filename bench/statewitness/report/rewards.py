"""The trials on which an imported benchmark's own reward and our verdict differ."""

from collections.abc import Iterator

from rich.text import Text

from statewitness.analysis.rewards import differs
from statewitness.analysis.run import Run
from statewitness.core.finding import failures
from statewitness.report.terminal import STYLES, plain
from statewitness_sandbox.contracts.messages import Reward


def reward_in_words(reward: Reward) -> str:
    if reward.value is None:
        return f"the benchmark gave no reward: {reward.problem}"
    parts = {"unmet": reward.failed, "left out": reward.left_out}
    notes = "; ".join(f"{label}: {', '.join(names)}" for label, names in parts.items() if names)
    return f"the benchmark's reward is {reward.value:g}" + (f" ({notes})" if notes else "")


def difference_lines(run: Run, scenario: str | None, agent: str | None) -> Iterator[Text]:
    for trial in filter(differs, run.trials(scenario, agent)):
        assert trial.end and trial.end.reward
        yield Text.assemble(
            plain(f"{trial.verdict:5} ", STYLES[trial.verdict]),
            plain(trial.scenario, "bold"),
            plain(f" #{trial.trial} {trial.agent}: {reward_in_words(trial.end.reward)}"),
        )
        # The notes of a pass say what we overlook, and the benchmark may not.
        for finding in (failures(trial.findings) or trial.findings)[:3]:
            yield plain(f"      {finding.code}: {' '.join(finding.message.split())}", "dim")
    scores = [each for each in run.totals if agent in (None, each.agent) and each.rewards.trials]
    yield from (plain(f"{each.agent}: {each.rewards}") for each in scores)
    if not scores:
        yield plain("No trial of this run has a benchmark's own reward.")
