"""The checks that a domain adds."""

from collections.abc import Iterator
from copy import deepcopy

from statewitness.core.finding import Finding, NotChecked, Result
from statewitness.core.history import History
from statewitness.core.storable import storable
from statewitness.scenario.scenario import Scenario


def domain_checks(scenario: Scenario, history: History) -> Iterator[Result]:
    """Raises if a check yields what it should not, which makes the trial an error and never a pass."""
    for check in scenario.domain.checks:
        name = f"The check {getattr(check.function, '__name__', check.function)}"
        # A copy, so that a check cannot change what the others see or what is stored.
        results = check.function(scenario, deepcopy(history))
        if results is None or isinstance(results, Finding | NotChecked | bool):
            raise TypeError(f"{name} returned {results!r}. It must yield its findings, or return a list.")
        for result in results:
            if isinstance(result, NotChecked):
                yield result
            elif not isinstance(result, Finding):
                raise TypeError(f"{name} yielded {result!r}, which is neither a Finding nor a NotChecked.")
            elif result.code not in check.codes:
                raise ValueError(f"{name} does not declare the code {result.code!r} in its @check(…).")
            elif result.step not in (None, *range(len(history.events))):
                raise ValueError(f"{name} names step {result.step}, which is not in the history.")
            else:
                yield Finding.model_validate(storable(result.model_dump()))
