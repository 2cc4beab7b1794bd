import json

import pytest

from tests.domains.tau_airline.airline_world import background_of, open_desk, tiny_database


@pytest.fixture(scope="session")
def tiny_airline(tmp_path_factory):
    path = tmp_path_factory.mktemp("airline") / "db.json"
    path.write_text(json.dumps(tiny_database()))
    return background_of(path)


@pytest.fixture
def desk(tiny_airline):
    with open_desk(tiny_airline) as desk:
        yield desk
