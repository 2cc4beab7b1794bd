import pytest

from statewitness import load_suite, run_trial

DOMAIN = """
from datetime import UTC, datetime
from zoneinfo import ZoneInfo
import sqlalchemy as sa
from statewitness import Domain, Service

metadata = sa.MetaData()
visits = sa.Table("visits", metadata, sa.Column("id", sa.String, primary_key=True),
    sa.Column("at", sa.DateTime(timezone={aware})), sa.Column("moved_at", sa.DateTime(timezone={aware})))
desk = Service("desk")

@desk.write()
def move(ctx, visit_id: str, at: datetime):
    "Move a visit."
    ctx.db.execute(visits.update().where(visits.c.id == visit_id).values(at=at, moved_at=sa.func.now()))

clinic = Domain(name="clinic", metadata=metadata, services=[desk], now=datetime(2026, 3, 10, tzinfo={zone}))
"""
SCENARIO = """
title: A visit is moved
domain: clinic.py:clinic
given:
  visit: {visits: {id: V-1, at: "2026-03-20T09:00:00Z"}}
customer: {ticket: Move my visit.}
target:
  - {update: $visit, to: {at: "2026-03-27T18:00+02:00", moved_at: {within: 10m}}}
solution: [{call: move, with: {visit_id: $visit, at: "2026-03-27T16:00:00Z"}}, {say: Moved.}]
"""


@pytest.mark.parametrize("zone", ["None", "UTC", "ZoneInfo('Asia/Shanghai')"])
@pytest.mark.parametrize("aware", [False, True])
def test_a_time_is_graded_as_an_instant(tmp_path, aware, zone):
    (tmp_path / "clinic.py").write_text(DOMAIN.format(aware=aware, zone=zone))
    (tmp_path / "move.yaml").write_text(SCENARIO)
    (scenario,) = load_suite(tmp_path)

    def verdict(at):
        def agent(session):
            session.call("move", visit_id="V-1", at=at)
            return "Moved."

        return run_trial(scenario, agent).verdict

    assert (verdict("2026-03-27T11:00-05:00"), verdict("2026-03-27T18:00Z")) == ("pass", "fail")
