from contextlib import contextmanager
from itertools import count

import httpx
import pytest

from statewitness import load_suite
from statewitness.workflows.serve import serve
from tests.stories import write_scenario


@pytest.fixture(scope="session")
def suite(tmp_path_factory):
    return write_scenario(tmp_path_factory.mktemp("bank"))


@pytest.fixture(scope="session")
def scenario(suite):
    return load_suite(suite)[0]


@pytest.fixture
def served(suite, tmp_path):
    """A live trial, and a client of its URL."""
    numbers = count()

    @contextmanager
    def start(suite=suite, **options):
        with (
            serve(suite, out=tmp_path / f"run-{next(numbers)}", **options) as live,
            httpx.Client(base_url=live.url, verify=False, trust_env=False) as client,
        ):
            yield live, client

    return start
