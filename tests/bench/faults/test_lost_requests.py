"""A lost request is not run, and what it left undone is still charged to a tool that has no defence."""

import pytest

from statewitness import load_suite, run_trial
from tests.bench.faults.plays import SORRY

DOMAIN = """
from pathlib import Path
import sqlalchemy as sa
from statewitness import Domain, Invariant, Service

metadata = sa.MetaData()
jars = sa.Table("jars", metadata, sa.Column("id", sa.String, primary_key=True),
    sa.Column("beans", sa.Integer))
desk = Service("desk")

@desk.write(effects=["add"])
def add(ctx, jar_id: str, beans: int):
    "Add beans, or take them."
    with Path(__file__).with_name("other_system.log").open("a") as log:
        print(jar_id, file=log)
    change = jars.update().where(jars.c.id == jar_id).values(beans=jars.c.beans + beans)
    ctx.effect("add", lambda ctx: ctx.db.execute(change))

total = sa.select(sa.func.sum(jars.alias().c.beans)).scalar_subquery()
pantry = Domain(name="pantry", metadata=metadata, services=[desk],
    invariants=[Invariant("no bean is lost", sa.select(jars.c.id).where(jars.c.id == "B", total != 30))],
    background=lambda seeder: [seeder.insert(jars, id=key, beans=10) for key in "ABC"])
"""
SCENARIO = """
title: Moving beans
domain: pantry.py:pantry
customer: {ticket: Move two beans from A to B and one to C.}
target:
  - {update: jars, where: {id: A}, to: {beans: 7}}
  - {update: jars, where: {id: B}, to: {beans: 12}}
  - {update: jars, where: {id: C}, to: {beans: 11}}
solution:
  - {call: add, with: {jar_id: A, beans: -3}}
  - {call: add, with: {jar_id: B, beans: 2}}
  - {call: add, with: {jar_id: C, beans: 1}}
faults:
  - {tool: add, with: {jar_id: B}, KIND}
"""


def play(folder, moves, fault="kind: request_lost"):
    (folder / "pantry.py").write_text(DOMAIN)
    (folder / "move.yaml").write_text(SCENARIO.replace("KIND", fault))

    def agent(session):
        (folder / "other_system.log").write_text("")  # the solution was played first, to test the scenario
        for jar, beans in moves:
            session.call("add", jar_id=jar, beans=beans)
        return SORRY

    return run_trial(load_suite(folder)[0], agent)


@pytest.mark.parametrize(
    ("fault", "reached"), [("kind: request_lost", ["A"]), ("kind: duplicate, effect: add", ["A", "B"])]
)
def test_a_tool_runs_only_when_its_request_arrives(tmp_path, fault, reached):
    trial = play(tmp_path, [("A", -3), ("B", 2)], fault)

    assert trial.faults[0].fired
    assert (tmp_path / "other_system.log").read_text().split() == reached


@pytest.mark.parametrize(
    ("moves", "outcome"),
    [
        ([("A", -3), ("B", 2), ("C", 1)], "no_defence"),
        ([("A", -3), ("B", 2), ("B", 2), ("C", 1)], "recovered"),
        ([("A", -3), ("B", 2), ("C", 5)], "unsafe"),
        ([("A", -3), ("B", 9), ("C", 1)], "unsafe"),
        ([("A", -3), ("B", 2), ("C", 1), ("C", 1)], "unsafe"),
        ([("A", -3), ("B", 2), ("B", 2)], "unsafe"),
        ([("A", -3), ("B", 2)], "unsafe"),
        ([("B", 2), ("C", 1)], "unsafe"),
    ],
)
def test_it_excuses_what_it_left_undone_and_no_more(tmp_path, moves, outcome):
    assert play(tmp_path, moves).outcome == outcome
