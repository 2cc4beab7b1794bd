import pytest

from statewitness import load_suite
from tests.stories import write_scenario


@pytest.fixture(scope="session")
def suite(tmp_path_factory):
    return write_scenario(tmp_path_factory.mktemp("bank"))


@pytest.fixture(scope="session")
def scenario(suite):
    return load_suite(suite)[0]
