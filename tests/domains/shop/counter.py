"""The shop as its tests meet it: arrange rows with the makers, then call tools at the counter."""

import functools
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace

from statewitness_domains.shop import shop
from statewitness_sandbox import Seeder
from statewitness_sandbox.contracts.messages import Request
from statewitness_sandbox.sqlite.databases import connect
from tests.worlds import OpenWorld, background_of


@functools.cache
def empty():
    return background_of(replace(shop, background=None), 0, shop.now)


@functools.cache
def filled():
    return background_of(shop, 0, shop.now)


class Given:
    """Each maker as a method: `given.order(customer=...)`."""

    def __init__(self, background, now=shop.now):
        self._background = background
        self._connection = connect(background.database())
        self.seeder = Seeder(self._connection, shop.tables, "given", now)
        for maker in shop.makers:
            setattr(self, maker.name, functools.partial(maker, self.seeder))

    def close(self):
        self._connection.close()

    def initial_state(self):
        return replace(self._background, now=self.seeder.now, given=tuple(self.seeder.statements))

    def open(self):
        return counter_for(self.initial_state())


@contextmanager
def counter_for(initial_state):
    with closing(OpenWorld(initial_state)) as world:
        yield Counter(world)


class Counter:
    def __init__(self, world):
        self.world = world

    def call(self, tool, /, **arguments):
        served = self.world.call(Request(tool=tool, arguments=arguments))
        assert served.crash is None, served.crash
        return served

    def do(self, tool, /, **arguments):
        served = self.call(tool, **arguments)
        assert served.ok, served.result
        assert served.result["as_of"] <= served.at.isoformat()
        return served.result

    def refusal(self, tool, /, **arguments):
        """The error code of a call that must be refused, and change nothing."""
        served = self.call(tool, **arguments)
        assert not served.ok, served.result
        assert served.changes == []
        return served.result["error"]

    def rows(self, table, **where):
        cursor = self.world.sqlite.cursor()
        cursor.row_factory = sqlite3.Row
        rows = map(dict, cursor.execute(f"SELECT * FROM {table} ORDER BY rowid"))
        return [row for row in rows if where.items() <= row.items()]

    def column(self, table, name, **where):
        return [row[name] for row in self.rows(table, **where)]

    def broken(self):
        return [breach.rule for breach in self.world.broken()]
