"""The checks that a domain adds."""

import traceback
from collections.abc import Generator, Iterable, Iterator
from copy import deepcopy

from statewitness.core.finding import Finding, NotChecked, Result
from statewitness.core.history import History
from statewitness.core.storable import storable
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox import Check


def run_domain_checks(scenario: Scenario, history: History) -> tuple[list[Result], str | None]:
    """What they found, and the traceback of one that failed. Its failure hides no other finding."""
    results: list[Result] = []
    failure = None
    for check in scenario.domain.checks:
        name = getattr(check.function, "__name__", str(check.function))
        try:
            # A copy, so that a check cannot change what the others see or what is stored.
            for result in _yielded(check.function(scenario, deepcopy(history)), name):
                results.append(_validated(result, check, name, history))
        except Exception:
            results.append(NotChecked(check=name))
            failure = traceback.format_exc()
    return results, failure


def _yielded(results: Iterable[object] | None, name: str) -> Iterator[object]:
    if results is None or isinstance(results, Finding | NotChecked | bool):
        raise TypeError(
            f"The check {name} returned {results!r}. It must yield its findings, or return a list."
        )
    if not isinstance(results, Generator):
        yield from results
    elif returned := (yield from results):
        raise TypeError(
            f"The check {name} both yields and returns {returned!r}. It must yield every finding."
        )


def _validated(result: object, check: Check, name: str, history: History) -> Result:
    if isinstance(result, NotChecked):
        return result
    if not isinstance(result, Finding):
        raise TypeError(f"The check {name} yielded {result!r}, which is neither a Finding nor a NotChecked.")
    if result.code not in check.codes:
        raise ValueError(f"The check {name} does not declare the code {result.code!r} in its @check(…).")
    if result.step not in (None, *range(len(history.events))):
        raise ValueError(f"The check {name} names step {result.step}, which is not in the history.")
    return Finding.model_validate(storable(result.model_dump()))
