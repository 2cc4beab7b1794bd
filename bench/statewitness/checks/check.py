"""What a check is."""

from collections.abc import Callable, Iterable

from statewitness.core.finding import Result
from statewitness.core.history import History
from statewitness.scenario.scenario import Scenario

Check = Callable[[Scenario, History], Iterable[Result]]
