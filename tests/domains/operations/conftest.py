import pytest

from statewitness import load_suite


@pytest.fixture(scope="session")
def suite():
    return {scenario.id: scenario for scenario in load_suite("operations")}
