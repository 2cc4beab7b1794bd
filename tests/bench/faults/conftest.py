import pytest

from tests.bench.faults.plays import story


@pytest.fixture(scope="session")
def refund():
    return story("refund")


@pytest.fixture(scope="session")
def cancel():
    return story("cancel")


@pytest.fixture(scope="session")
def till():
    return story("till")
