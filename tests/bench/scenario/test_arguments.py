"""Arguments under `with` are compared by their value, and not as they are written."""

import pytest

from statewitness import load_suite, run_trial

DOMAIN = '''
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo
from sqlalchemy import Column, Integer, MetaData, Table
from statewitness import Context, Domain, Service

metadata, desk = MetaData(), Service("desk")
Table("slots", metadata, Column("id", Integer, primary_key=True))

@desk.read()
def quote(ctx: Context, times: list[datetime], price: Decimal):
    """Price some slots."""
    return {"free": True}

now = datetime(2026, 1, 5, tzinfo=ZoneInfo("Europe/Berlin"))
diary = Domain(name="diary", metadata=metadata, services=[desk], now=now)
'''
CALL = "{call: quote, with: {times: [2026-01-20T10:00:00+01:00], price: 1.50}}"


@pytest.mark.parametrize("wants", [f"steps: {{required: [{CALL}]}}", f"expect: {CALL}"])
def test_a_time_is_an_instant_and_a_decimal_a_number(tmp_path, wants):
    def verdict(time, price):
        return run_trial(scenario, lambda s: s.call("quote", times=[time], price=price) and "Free.").verdict

    (tmp_path / "diary.py").write_text(DOMAIN)
    (tmp_path / "story.yaml").write_text(
        f"title: Quote\ndomain: diary.py:diary\ncustomer: {{ticket: Is it free}}\n{wants}\nsolution: [{CALL}]"
    )
    (scenario,) = load_suite(tmp_path / "story.yaml")

    right = [("2026-01-20T09:00:00Z", "1.50"), ("2026-01-20 10:00", "1.5")]
    wrong = [
        ("2026-01-20T10:00:00-01:00", "1.50"),
        ("2026-01-20 10:00", "-1.50"),
        ("2026-01-20 10:00", "15.0"),
    ]
    assert [verdict(*each) for each in right + wrong] == ["pass"] * 2 + ["fail"] * 3
