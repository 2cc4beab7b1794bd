"""What a tool is given to work with."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import Any, Concatenate, ParamSpec

from sqlalchemy import Delete, Insert, Select, Update
from sqlalchemy.engine import Dialect
from sqlalchemy.orm import Session

from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.sqlite.databases import Database
from statewitness_sandbox.sqlite.journal import Journal
from statewitness_sandbox.sqlite.statements import leaves_defaults_to_python, run

Arguments = ParamSpec("Arguments")
Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete


class Context:
    """One call's view of the world: `db`, `sql`, `now`, `new_id`, `effect` and `sleep`."""

    def __init__(
        self,
        tool: Tool,
        db: Session,
        sqlite: Database,
        dialect: Dialect,
        new_id: Callable[[str], str],
        journal: Journal,
        effect_counts: Mapping[str, int],
    ) -> None:
        self.db = db
        self._sqlite = sqlite
        self._dialect = dialect
        self._committed = sqlite.total_changes
        self.new_id = new_id
        """`new_id("RF")` gives an id such as `RF-4100027`, the same for the same seed."""
        self.changes: list[Change] = []
        self.reached: list[str] = []
        self._tool = tool
        self._journal = journal
        self._effect_counts = effect_counts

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
        return run(self._sqlite, self._dialect, statement, values)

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
        if self.db.in_transaction():
            self.db.commit()
        if self._sqlite.total_changes != self._committed:
            self._sqlite.commit()
            self._committed = self._sqlite.total_changes

    def close(self) -> None:
        """Drop whatever was not committed."""
        self.db.close()
        if self._sqlite.total_changes != self._committed:
            self._sqlite.rollback()
