"""`ctx.sql` does what SQLAlchemy would."""

from contextlib import closing
from datetime import datetime

import sqlalchemy as sa

from statewitness import Domain, Request, Service
from tests.worlds import OpenWorld, background_of

metadata = sa.MetaData()
notes = sa.Table(
    "notes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("text", sa.String),
    sa.Column("author", sa.String, default=lambda: "nobody"),
    sa.Column("state", sa.String, default="new", onupdate="edited"),
    sa.Column("edited_at", sa.DateTime, onupdate=lambda: datetime(2030, 1, 1)),
)
desk = Service("desk")


@desk.write()
def write_and_edit(ctx):
    ctx.sql(sa.insert(notes), text="one")
    new = ctx.sql(sa.select(notes.c.author, notes.c.state))
    ctx.sql(sa.update(notes).where(notes.c.id == sa.bindparam("key")), key=1, text="two")
    return new


def test_defaults_and_onupdate_columns_are_filled_in():
    domain = Domain(name="notes", metadata=metadata, services=[desk], now=datetime(2026, 1, 1))

    with closing(OpenWorld(background_of(domain))) as world:
        served = world.call(Request(tool="write_and_edit", arguments={}))

    assert served.result == [["nobody", "new"]]
    assert served.changes[-1].after == {
        "id": 1,
        "text": "two",
        "author": "nobody",
        "state": "edited",
        "edited_at": "2030-01-01T00:00:00",
    }
