import json

import pytest

from tests.domains.tau_retail.retail_world import Shop, state_of, tiny_database


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    path = tmp_path_factory.mktemp("retail") / "db.json"
    path.write_text(json.dumps(tiny_database()))
    return state_of(path)


@pytest.fixture
def shop(tiny):
    with Shop(tiny) as shop:
        yield shop
