from contextlib import closing

import pytest

from tests.domains.shop.counter import Given, empty


@pytest.fixture
def given():
    with closing(Given(empty())) as given:
        yield given


@pytest.fixture
def me(given):
    return given.customer(name="Ann Lee", email="Ann.Lee@example.com", postcode="01234")["id"]
