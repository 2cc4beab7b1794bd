import json

import pytest

from tests.domains.tau_airline.airline_world import airline_state, open_desk, tiny_database


@pytest.fixture(scope="session")
def tiny_airline(tmp_path_factory):
    path = tmp_path_factory.mktemp("airline") / "db.json"
    path.write_text(json.dumps(tiny_database()))
    return airline_state(path)


@pytest.fixture
def desk(tiny_airline):
    with open_desk(tiny_airline) as desk:
        yield desk
