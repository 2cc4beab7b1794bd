import pytest

from tests.stories import bank_scenario


@pytest.fixture(scope="session")
def pay_ann(tmp_path_factory):
    return bank_scenario(tmp_path_factory.mktemp("pay_ann"))
