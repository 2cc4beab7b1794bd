"""Grading that needs tools which the bank lacks. This file is also the domain."""

import pytest
import sqlalchemy as sa

from statewitness import FREE_TEXT, ORDERED, Context, Domain, Service, load_suite, run_trial

metadata = sa.MetaData()
sa.Table(
    "jobs",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("remark", sa.Text, info=FREE_TEXT),
    sa.Column("stops", sa.JSON, info=ORDERED),
)
console = Service("console")


@console.write()
def sql(ctx: Context, statement: str):
    """Run a statement."""
    ctx.db.execute(sa.text(statement))


yard = Domain(name="yard", metadata=metadata, services=[console])

DELETE, ROUTE = "DELETE FROM jobs WHERE id = 1", "UPDATE jobs SET stops = '[1, 2]' WHERE id = 2"
SCENARIO = f"""
title: Tidy the jobs
domain: {__file__}:yard
given: {{a: {{jobs: {{id: 1}}}}, b: {{jobs: {{id: 2}}}}, c: {{jobs: {{id: 3}}}}, d: {{jobs: {{id: 4}}}}}}
customer: {{ticket: Tidy up.}}
target: [{{delete: $a}}, {{update: $b, to: {{stops: [1, 2]}}}}]
forbid: [{{delete: $d}}]
solution: [{{call: sql, with: {{statement: "{DELETE}"}}}}, {{call: sql, with: {{statement: "{ROUTE}"}}}}]
"""


@pytest.mark.parametrize(
    ("then", "code"),
    [
        (["UPDATE jobs SET remark = 'done' WHERE id = 2"], None),
        (["UPDATE jobs SET remark = 'done' WHERE id = 3"], "unexpected_change"),
        (["UPDATE jobs SET stops = '[2, 1]' WHERE id = 2"], "target_missed"),
        (["UPDATE jobs SET stops = '[true, 2]' WHERE id = 2"], "target_missed"),
        (["INSERT INTO jobs (id) VALUES (1)"], "target_missed"),
        (["DELETE FROM jobs WHERE id = 2"], "target_missed"),
        (["DELETE FROM jobs WHERE id = 3"], "unexpected_change"),
        (["DELETE FROM jobs WHERE id = 3", "INSERT INTO jobs (id) VALUES (3)"], "unexpected_change"),
        (["INSERT INTO jobs (id) VALUES (9)", "DELETE FROM jobs WHERE id = 9"], "unexpected_change"),
        (["DELETE FROM jobs WHERE id = 4", "INSERT INTO jobs (id) VALUES (4)"], "forbidden_change"),
    ],
)
def test_the_right_calls_and_then_more(tmp_path, then, code):
    def agent(session):
        for statement in [DELETE, ROUTE, *then]:
            session.call("sql", statement=statement)

    (tmp_path / "tidy.yaml").write_text(SCENARIO, encoding="utf-8")
    trial = run_trial(load_suite(tmp_path)[0], agent)
    assert trial.verdict == ("fail" if code else "pass")
    assert code in (trial.codes - {"unsourced_argument"} or {None})
