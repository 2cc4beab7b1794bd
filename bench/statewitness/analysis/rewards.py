"""An imported benchmark's own reward, beside our verdicts."""

from dataclasses import dataclass

from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.wording import several
from statewitness.core.record import REWARD, REWARD_IS_PARTIAL, Trial


def differs(trial: Trial | TrialSummary) -> bool:
    """Only a full reward is a pass there."""
    return REWARD in trial.measures and (trial.measures[REWARD] == 1) != (trial.verdict == "pass")


@dataclass
class Rewards:
    """Of one agent's graded trials that had no faults."""

    trials: int = 0
    total: float = 0
    partial: int = 0
    """Those in which the benchmark could not work out a part of its reward."""
    only_ours: int = 0
    only_theirs: int = 0

    def add(self, trial: TrialSummary) -> None:
        if REWARD in trial.measures:
            self.trials += 1
            self.total += float(trial.measures[REWARD])
            self.partial += bool(trial.measures[REWARD_IS_PARTIAL])
            self.only_ours += differs(trial) and trial.passed
            self.only_theirs += differs(trial) and not trial.passed

    def __str__(self) -> str:
        mean = self.total / self.trials
        text = f"The benchmark's own reward is {mean:.3f}, over {several(self.trials, 'trial')}"
        if self.partial:
            text += f", with a part of it left out in {self.partial:,}"
        if not (self.only_ours or self.only_theirs):
            return f"{text}. It agrees with every verdict."
        return (
            f"{text}. It fails {self.only_ours:,} that we pass, and passes {self.only_theirs:,} that we "
            "fail. `show --differences` lists them."
        )
