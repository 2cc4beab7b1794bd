"""What schemas that were written for PostgreSQL hold: defaults, times, sequences, indexes and triggers."""

from contextlib import closing
from datetime import UTC, date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
import sqlalchemy as sa
from sqlalchemy.orm import registry

from statewitness import Domain, Request, Service
from statewitness_sandbox.contracts.change import fold
from tests.worlds import OpenWorld, background_of

NOW = datetime(2026, 3, 10, 9)
CALLED = "2026-03-10T09:00:01"


def things(*parts, key=None):
    key = sa.Column("id", sa.Integer, primary_key=True) if key is None else key
    return sa.Table("things", sa.MetaData(), key, sa.Column("name", sa.String), *parts)


def play(table, action, now=NOW):
    """Run one tool in a world that starts with one row. Returns that row and the call."""
    desk = Service("desk")

    @desk.write()
    def act(ctx):
        return action(ctx)

    def fill(seeder):
        seeder.insert(table, name="first")

    state = background_of(
        Domain(name="d", metadata=table.metadata, services=[desk], now=now, background=fill)
    )
    with state.reader() as reader, closing(OpenWorld(state)) as world:
        return reader.find("things", {})[0], world.call(Request(tool="act", arguments={}))


def defaults(column, now=NOW):
    """The column's cell in a starting row, and in rows that a tool adds through Core and the ORM."""
    table, model = things(column), type("Thing", (), {})
    registry().map_imperatively(model, table)

    def add(ctx):
        ctx.sql(sa.insert(table), name="core")
        ctx.db.add(model())

    first, served = play(table, add, now)
    assert served.crash is None
    return [row[column.name] for row in (first, *(change.after for change in served.changes))]


@pytest.mark.parametrize(
    ("default", "value"),
    [
        *((each, False) for each in ("false", "FALSE", "f", "0", "no", sa.false(), sa.text("false"))),
        (sa.text("'false'::boolean"), False),
        *((each, True) for each in ("true", "t", "1", sa.true())),
    ],
)
def test_a_boolean_default(default, value):
    assert defaults(sa.Column("flag", sa.Boolean, server_default=default)) == [value] * 3


def test_a_text_default_stays_text():
    assert defaults(sa.Column("word", sa.String, server_default="false::x")) == ["false::x"] * 3


@pytest.mark.parametrize("zone", [None, ZoneInfo("Asia/Shanghai")])
@pytest.mark.parametrize("aware", [False, True])
@pytest.mark.parametrize(
    ("stated", "later"),
    [
        ({"server_default": sa.func.now()}, timedelta()),
        ({"server_default": "now()"}, timedelta()),
        ({"server_default": sa.text("timezone('utc'::text, now())")}, timedelta()),
        ({"server_default": sa.text("(datetime('now'))")}, timedelta()),
        ({"server_default": sa.text("now() + '30 days'::interval")}, timedelta(days=30)),
        ({"default": sa.func.now()}, timedelta()),
        ({"default": sa.func.now() + timedelta(hours=2)}, timedelta(hours=2)),
        ({"server_default": sa.func.now() - timedelta(hours=2)}, timedelta(hours=-2)),
        ({"default": datetime.now}, timedelta()),
        ({"default": lambda: datetime.now(UTC).replace(microsecond=0)}, timedelta()),
        ({"default": lambda: datetime.now(ZoneInfo("America/Lima"))}, timedelta()),
        ({"default": lambda: datetime.now(UTC) + timedelta(minutes=15)}, timedelta(minutes=15)),
    ],
)
def test_defaults_read_the_scenarios_clock(stated, later, aware, zone):
    cells = defaults(sa.Column("at", sa.DateTime(timezone=aware), **stated), NOW.replace(tzinfo=zone))

    assert cells == [(NOW + later + timedelta(seconds=seconds)).isoformat() for seconds in (0, 1, 1)]


def test_a_date_default_reads_the_scenarios_clock():
    assert defaults(sa.Column("on", sa.Date, default=date.today)) == ["2026-03-10"] * 3


def test_queries_read_the_scenarios_clock():
    table = things(sa.Column("at", sa.DateTime, default=NOW - timedelta(days=10)))
    recent = [sa.select(table.c.id).where(table.c.at > sa.func.now() - timedelta(days=n)) for n in (11, 9)]

    def ask(ctx):
        ctx.sleep(59)
        age = sa.select(sa.func.now() - table.c.at, sa.func.current_date() - date(2026, 3, 1))
        times = sa.text("SELECT date('now', '-1 day'), strftime('%H:%M', 'now'), current_date")
        return [
            ctx.db.scalar(sa.select(sa.func.now())) == ctx.now,
            [len(ctx.sql(query)) for query in recent]
            + [len(ctx.db.execute(query).all()) for query in recent],
            list(ctx.db.execute(age).one()) == [timedelta(days=10, minutes=1), 9],
            list(ctx.db.execute(times).one()),
        ]

    assert play(table, ask)[1].result == [True, [1, 0, 1, 0], True, ["2026-03-09", "09:01", "2026-03-10"]]


class UtcTime(sa.TypeDecorator):
    impl, cache_ok = sa.DateTime, True

    def process_bind_param(self, value, dialect):
        assert value is None or value.tzinfo
        return value

    def process_result_value(self, value, dialect):
        return value and value.replace(tzinfo=UTC)


@pytest.mark.parametrize("kind", [sa.DateTime(), sa.DateTime(timezone=True), sa.TIMESTAMP(True), UtcTime()])
def test_one_instant_is_one_value_whatever_its_offset(kind):
    table = things(sa.Column("at", kind))
    instant = datetime(2026, 3, 27, 18, tzinfo=timezone(timedelta(hours=2)))

    def move(ctx):
        ctx.db.execute(table.update().values(at=instant))
        return ctx.sql(sa.select(table.c.id).where(table.c.at == instant.astimezone(ZoneInfo("Asia/Tokyo"))))

    _, served = play(table, move)

    assert (served.result, served.changes[0].after["at"]) == ([[1]], "2026-03-27T16:00:00")
    assert served.changes[0].stored == {}


@pytest.mark.parametrize("zone", [None, UTC, ZoneInfo("Asia/Shanghai")])
def test_a_tool_can_compare_an_aware_column_with_its_clock(zone):
    table = things(sa.Column("at", sa.DateTime(timezone=True), server_default=sa.func.now()))

    def age(ctx):
        return (ctx.now - ctx.db.scalar(sa.select(table.c.at))).total_seconds()

    assert play(table, age, NOW.replace(tzinfo=zone))[1].result == 1


@pytest.mark.parametrize(
    "where", [sa.text("state = 'open'::text"), sa.column("state") == "open", "state = 'open'"]
)
def test_a_partial_unique_index_covers_only_its_rows(where):
    def add(*states):
        table = things(
            sa.Column("state", sa.String), sa.Index("one", "name", unique=True, postgresql_where=where)
        )
        return play(table, lambda ctx: [ctx.sql(sa.insert(table), name="a", state=s) for s in states])[1]

    assert add("closed", "closed", "open").ok
    assert "UNIQUE constraint failed" in add("open", "open").crash


@pytest.mark.parametrize("kind", [sa.Integer, sa.BigInteger])
@pytest.mark.parametrize("default", [sa.text("nextval('ids'::regclass)"), sa.Sequence("ids").next_value()])
def test_a_key_from_a_sequence(kind, default):
    table = things(key=sa.Column("id", kind, primary_key=True, server_default=default))

    first, served = play(table, lambda ctx: ctx.db.execute(table.insert().returning(table.c.id)).scalar())

    assert (first["id"], served.result) == (1, 2)


def test_other_columns_from_a_sequence():
    numbers = sa.Sequence("numbers", start=1000)

    assert defaults(sa.Column("n", sa.Integer, server_default=numbers.next_value())) == [1000, 1001, 1002]
    assert defaults(sa.Column("n", sa.Integer, sa.Sequence("n", start=5))) == [5, 6, 7]
    assert defaults(sa.Column("n", sa.Numeric, server_default=sa.text("nextval('n')"))) == [1, 2, 3]
    reference = sa.text("'R-'::text || nextval('n'::regclass)")
    assert defaults(sa.Column("n", sa.String, server_default=reference)) == ["R-1", "R-2", "R-3"]


@pytest.mark.parametrize(
    ("event", "is_bookkeeping"),
    [
        ("AFTER UPDATE ON things", True),
        ("AFTER UPDATE ON things FOR EACH ROW WHEN NEW.updated_at IS OLD.updated_at", True),
        ("AFTER UPDATE ON things WHEN NEW.name = 'when begin'", False),
    ],
)
def test_a_trigger_that_touches_its_own_row(event, is_bookkeeping):
    table = things(sa.Column("updated_at", sa.DateTime))
    body = "UPDATE things SET updated_at = CURRENT_TIMESTAMP WHERE id = NEW.id;"
    sa.event.listen(table, "after_create", sa.DDL(f"CREATE TRIGGER touch {event} BEGIN {body} END"))

    def rename(ctx):
        ctx.sql(table.insert(), name="second")
        ctx.sql(table.update(), name="when begin")

    _, served = play(table, rename)
    domain = Domain(name="d", metadata=table.metadata, services=[])
    background_of(domain, now=NOW)

    assert [(diff.after["name"], diff.after["updated_at"]) for diff in fold(served.changes)] == [
        ("when begin", CALLED)
    ] * 2
    assert domain.tables["things"].columns["updated_at"].bookkeeping == is_bookkeeping


@pytest.mark.parametrize("stamp", [datetime.now, sa.func.now()])
def test_onupdate_reads_the_scenarios_clock(stamp):
    table = things(sa.Column("at", sa.DateTime, onupdate=stamp))

    assert play(table, lambda ctx: ctx.sql(table.update(), name="b"))[1].changes[0].after["at"] == CALLED


def test_an_instant_in_a_repeated_hour_is_not_taken_for_the_one_before():
    def write(hour):
        table, instant = things(sa.Column("at", sa.DateTime(timezone=True))), datetime(2026, 11, 1, hour, 30)
        update = sa.update(table).values(at=instant.replace(tzinfo=UTC))
        return play(table, lambda ctx: ctx.db.execute(update).rowcount, NOW.replace(tzinfo=zone))[1]

    zone = ZoneInfo("America/New_York")
    assert write(5).changes[0].after["at"] == "2026-11-01T01:30:00"
    assert "clocks go back" in write(6).crash


@pytest.mark.parametrize("sign", [1, -1])
def test_parts_of_an_interval(sign):
    def parts(*fields):
        table = things(sa.Column("at", sa.DateTime, default=NOW))
        length = sa.literal(NOW + sign * timedelta(days=40, hours=3, minutes=5, seconds=1.5)) - table.c.at
        query = sa.select(*(sa.extract(field, length) for field in fields))
        return play(table, lambda ctx: list(ctx.db.execute(query).one()))[1]

    found = parts("epoch", "day", "hour", "minute", "second").result
    assert found == [sign * each for each in (3467101.5, 40, 3, 5, 1.5)]
    assert "cannot be extracted from an interval" in parts("month").crash
