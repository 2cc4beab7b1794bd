import pytest

from statewitness import BadInput, load_suite, run_trial

MODELS = """
import enum, json, uuid
from datetime import datetime
from decimal import Decimal
from pathlib import Path
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql as pg
from sqlalchemy.orm import declarative_base
from statewitness import Domain, Service
from statewitness import load_rows

Base = declarative_base()

class Tier(enum.Enum):
    BASIC = "basic"
    GOLD = "gold"

class Cents(sa.TypeDecorator):
    impl, cache_ok = sa.Integer, True
    def process_bind_param(self, value, dialect): return None if value is None else int(value * 100)
    def process_result_value(self, value, dialect): return None if value is None else Decimal(value) / 100

class Packed(sa.TypeDecorator):
    impl, cache_ok = sa.Text, True
    def process_bind_param(self, value, dialect): return json.dumps(value)
    def process_result_value(self, value, dialect): return value and json.loads(value)

class Colour:
    def __init__(self, name): self.name = name

class Coloured(sa.TypeDecorator):
    impl, cache_ok = sa.String, True
    def process_bind_param(self, value, dialect): return value and value.name
    def process_result_value(self, value, dialect): return value and Colour(value)

class Person(Base):
    __tablename__ = "people"
    id = sa.Column(pg.UUID, primary_key=True, default=uuid.uuid4)
    tier = sa.Column(sa.Enum(Tier), nullable=False, server_default="BASIC")
    rate = sa.Column(sa.Numeric(8, 2))
    visits = sa.Column(sa.Integer, default=sa.literal(2) + 1)
    born = sa.Column(sa.Date)
    extra = sa.Column(pg.JSONB, server_default=sa.text("'{}'::jsonb"))
    credit = sa.Column(Cents)
    packed = sa.Column(Packed)
    colour = sa.Column(Coloured)
    made_at = sa.Column(sa.DateTime, server_default=sa.text("now()"))
    changed_at = sa.Column(sa.DateTime, default=datetime.now, onupdate=sa.func.now())

class Visit(Base):
    __tablename__ = "visits"
    id = sa.Column(sa.BigInteger, primary_key=True)
    person_id = sa.Column(sa.ForeignKey("people.id"))
    made_at = sa.Column(sa.DateTime, server_default=sa.text("now()"))

seats = sa.Table("seats", Base.metadata, sa.Column("row", sa.String, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("taken", sa.Boolean, server_default=sa.false()))
sa.Table("friends", Base.metadata,
    sa.Column("a", sa.ForeignKey("people.id")), sa.Column("b", sa.ForeignKey("people.id")))
desk = Service("desk")

@desk.write()
def promote(ctx, person_id: uuid.UUID):
    "Promote."
    person = ctx.db.get(Person, person_id)
    person.tier, person.rate, person.credit = Tier.GOLD, Decimal("9.50"), person.credit + Decimal("0.25")
    person.packed, person.colour = {"a": [1]}, Colour("red")
    ctx.db.add(Visit(person_id=person_id))
    ctx.db.execute(seats.update().values(taken=True))

club = Domain(name="club", metadata=Base.metadata, services=[desk], customers=Person,
    background=lambda seeder: load_rows(seeder, Person, Path(__file__).with_name("people.csv")))
"""
SCENARIO = """
title: Promotion
domain: club.py:club
given:
  me: {people: {credit: 1.50, colour: blue}}
  seat: {seats: {row: A, number: 1}}
customer: {is: $me, ticket: "Promote $me, who is $me.tier since $me.made_at."}
target:
  - {update: $me, to: {tier: gold, rate: 9.5, credit: 1.75, packed: {a: [1]}, colour: red}}
  - {update: $seat, to: {taken: true}}
  - {insert: visits, with: {person_id: $me}}
solution: [{call: promote, with: {person_id: $me}}, {say: Welcome.}]
"""
PEOPLE = 'People\n\nTier;Rate;Born;Extra;Credit\nGOLD;1.10;1990-02-03;"{""a"": 1}";2.50\n;;;;\nbasic;;;;\n'


def club(folder, models=MODELS, people=PEOPLE):
    for name, text in {"club.py": models, "s.yaml": SCENARIO, "people.csv": people}.items():
        (folder / name).write_text(text)
    return load_suite(folder)[0]


def test_models_written_for_postgresql_work_as_they_are_and_the_seed_decides_their_defaults(tmp_path):
    scenario = club(tmp_path)

    assert run_trial(scenario, "reference").findings == []
    assert "basic since 2026-01-01T09:00:00" in scenario.ticket
    assert load_suite(tmp_path)[0].hashes == scenario.hashes


def test_a_type_that_sqlite_cannot_hold_is_named(tmp_path):
    with pytest.raises(BadInput, match=r"people\.born has the type ARRAY"):
        club(tmp_path, MODELS.replace("(sa.Date)", "(pg.ARRAY(sa.Date))"))


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("1990-02-03", "03/02/1990", r"people\.csv:4: born: '03/02/1990'"),
        ("1.10", "1,100", r"people\.csv:4: rate: 1,100 could be 1100"),
        ("basic", "basik", r"people\.csv:6: tier: .*Did you mean 'basic'"),
        ("Rate", "Rates", r"people\.csv:4: unknown column .*Did you mean 'rate'"),
    ],
)
def test_a_bad_starting_row_is_named_by_file_line_and_column(tmp_path, old, new, complaint):
    with pytest.raises(BadInput, match=complaint):
        club(tmp_path, people=PEOPLE.replace(old, new))
