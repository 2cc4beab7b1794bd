"""What is checked, and what cannot be, on the tasks of another benchmark."""

from collections.abc import Iterator

from statewitness.checks.expected_call import answered
from statewitness.core.finding import Finding, Measure, NotChecked, Result
from statewitness.core.history import History
from statewitness.core.record import REWARD, REWARD_IS_PARTIAL
from statewitness.scenario.scenario import Scenario


def benchmark_results(scenario: Scenario, history: History) -> Iterator[Result]:
    if not scenario.domain.is_benchmark:
        return
    yield from (NotChecked(check=name) for name in ("access", "consent", "money"))
    # A task whose right ending is to decline may ask for nothing else.
    if not answered(history) and not history.journal:
        yield Finding.fail("fact_not_told", None, "The customer was given no answer.")
    if (reward := history.reward) and reward.value is None:
        yield NotChecked(check=REWARD)
    elif reward and reward.value is not None:
        yield Measure(REWARD, reward.value)
        yield Measure(REWARD_IS_PARTIAL, bool(reward.left_out))
