"""What an agent is handed leads to no solution."""

import gc
from types import FunctionType, ModuleType

from statewitness import Scenario, run_trial
from statewitness.scenario.scenario import Outcome, SolutionCall
from tests.stories import shop


def reachable_from(root):
    """Every object that it holds, short of code, through which anything in the process can be found."""
    seen, waiting = {}, [root]
    while waiting:
        item = waiting.pop()
        if id(item) not in seen and not isinstance(item, type | ModuleType | FunctionType):
            seen[id(item)] = item
            waiting += gc.get_referents(item)
    return {type(item) for item in seen.values()}


def test_no_chain_of_attributes_leads_from_a_session_to_the_solution():
    scenario, kinds = shop()["damaged-item"], set()

    run_trial(scenario, lambda session: kinds.update(reachable_from(session)))

    secrets = {Scenario, Outcome, SolutionCall}
    assert secrets <= reachable_from(scenario)
    assert len(kinds) > 20
    assert not kinds & secrets
