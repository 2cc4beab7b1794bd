from datetime import date, datetime
from pathlib import Path

import pytest
import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from statewitness import BadInput
from statewitness.core.place import Place
from statewitness.scenario.values import typed
from statewitness_sandbox.contracts.schema import Column


def read(kind, text):
    return typed(Column(sa.Column("at", kind), sqlite.dialect()), text, Place(Path("rows.csv"), {(): 2}))


@pytest.mark.parametrize("kind", [sa.DateTime(), sa.DateTime(timezone=True)])
@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2026-01-18T09:30:00Z", datetime(2026, 1, 18, 9, 30)),
        ("2026-01-18 09:30:00+00", datetime(2026, 1, 18, 9, 30)),
        ("2026-01-18 09:30:00.5+08", datetime(2026, 1, 18, 1, 30, 0, 500000)),
        ("2026-01-18 09:30:00 UTC", datetime(2026, 1, 18, 9, 30)),
        ("2026/3/4 18:00", datetime(2026, 3, 4, 18)),
        ("3/14/2026", datetime(2026, 3, 14)),
        ("3/14/2026 12:05 AM", datetime(2026, 3, 14, 0, 5)),
        ("14.03.2026 6:05", datetime(2026, 3, 14, 6, 5)),
        ("9999-12-31", datetime(9999, 12, 31)),
    ],
)
def test_a_time_is_read_as_people_and_databases_write_it(kind, text, meant):
    assert read(kind, text) == meant


@pytest.mark.parametrize("text", ["2026/3/14", "3/14/2026", "2026年3月14日", "2026-03-14 00:00:00"])
def test_a_date_is_read_in_the_same_forms(text):
    assert read(sa.Date(), text) == date(2026, 3, 14)


@pytest.mark.parametrize("kind", [sa.DateTime(), sa.Date()])
@pytest.mark.parametrize(
    ("text", "says"),
    [("03/02/2026", "could come first"), ("2/30/2026", "not a time"), ("3/14/26", "not a time")],
)
def test_a_date_that_is_ambiguous_or_impossible_is_refused(kind, text, says):
    with pytest.raises(BadInput, match=says):
        read(kind, text)
