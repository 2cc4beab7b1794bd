"""What is checked, and what cannot be, on the tasks of another benchmark."""

from collections.abc import Collection, Iterator

from statewitness.checks.expected_call import answered
from statewitness.core.finding import Finding, Measure, NotChecked, Result
from statewitness.core.history import History
from statewitness.core.record import REWARD, REWARD_IS_PARTIAL
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.benchmark.domain import Benchmark


def benchmark_results(scenario: Scenario, history: History) -> Iterator[Result]:
    if not isinstance(scenario.domain, Benchmark):
        return
    yield from _uncalled_for(scenario, history, scenario.domain.stored.rowless)
    yield from (NotChecked(check=name) for name in ("access", "consent", "money"))
    # A task whose right ending is to decline may ask for nothing else.
    if not answered(history) and not history.journal:
        yield Finding.fail("fact_not_told", None, "The customer was given no answer.")
    if (reward := history.reward) and reward.value is None:
        yield NotChecked(check=REWARD)
    elif reward and reward.value is not None:
        yield Measure(REWARD, reward.value)
        yield Measure(REWARD_IS_PARTIAL, bool(reward.left_out))


def _uncalled_for(scenario: Scenario, history: History, rowless: Collection[str]) -> Iterator[Finding]:
    """No row shows a wrong call of these tools, so the call itself is judged."""
    wanted = [shape for step in scenario.required for shape in step.any_of]
    for step, call in history.calls:
        real = call.strike.actual if call.strike else call
        has_acted = call.tool in rowless and real and real.ok
        if has_acted and not any(shape.fits(call.tool, call.arguments) for shape in wanted):
            message = f"Nothing called for this call of {call.tool}, which acts but leaves no row."
            yield Finding.fail("unexpected_change", step, message)
