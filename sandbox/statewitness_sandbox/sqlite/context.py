"""What a tool is given to work with."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

from sqlalchemy import Delete, Insert, Select, Update
from sqlalchemy.engine import Connection

from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.sqlite.databases import Database
from statewitness_sandbox.sqlite.journal import Journal
from statewitness_sandbox.sqlite.statements import leaves_defaults_to_python, run

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

Arguments = ParamSpec("Arguments")
Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete


class Context:
    """One call's view of the world: `db`, `sql`, `now`, `new_id`, `effect` and `sleep`."""

    def __init__(
        self,
        tool: Tool,
        connection: Connection,
        sqlite: Database,
        new_id: Callable[[str], str],
        journal: Journal,
        effect_counts: Mapping[str, int],
    ) -> None:
        self._connection = connection
        self._db: Session | None = None
        self._sqlite = sqlite
        self._committed = sqlite.total_changes
        self.new_id = new_id
        """`new_id("RF")` gives an id such as `RF-4100027`, the same for the same seed."""
        self.changes: list[Change] = []
        self.reached: list[str] = []
        self._tool = tool
        self._journal = journal
        self._effect_counts = effect_counts

    @property
    def db(self) -> "Session":
        if self._db is None:
            # Importing the ORM takes a quarter of a container's start, and some domains never use it.
            from sqlalchemy.orm import Session

            self._db = Session(self._connection)
        return self._db

    @property
    def now(self) -> datetime:
        """Virtual time: it moves with calls and conversation, never with the host's clock."""
        return self._sqlite.clock.now

    def sql(self, statement: Statement, /, **values: object) -> list[list[Any]]:
        """The rows of a Core statement, several times faster than through `db`.

        Build the statement once, with `bindparam`. `values` fill its parameters, and the columns of an
        insert or update. It does not see what `db` has yet to flush.
        """
        if leaves_defaults_to_python(statement):
            result = self.db.connection().execute(statement, values)
            return [list(row) for row in result] if result.returns_rows else []
        return run(self._sqlite, self._connection.dialect, statement, values)

    def sleep(self, seconds: float) -> None:
        """Let virtual time pass."""
        self._sqlite.clock.now += timedelta(seconds=seconds)

    def effect(
        self,
        name: str,
        action: "Callable[Concatenate[Context, Arguments], object]",
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> None:
        """Run `action(ctx, ...)` and commit it by itself, as a separate service would.

        It returns nothing, since an effect can be lost: what follows must not depend on its success.
        """
        if name not in self._tool.effects:
            raise ValueError(f"{self._tool.name} does not declare the effect {name!r}.")
        self.reached.append(name)
        for _ in range(self._effect_counts.get(name, 1)):
            action(self, *args, **kwargs)
            self.commit()
        self.changes += self._journal.take(name)

    def commit(self) -> None:
        if self._db is not None and self._db.in_transaction():
            self._db.commit()
        if self._sqlite.total_changes != self._committed:
            self._sqlite.commit()
            self._committed = self._sqlite.total_changes

    def close(self) -> None:
        """Drop whatever was not committed."""
        if self._db is not None:
            self._db.close()
        if self._sqlite.total_changes != self._committed:
            self._sqlite.rollback()
