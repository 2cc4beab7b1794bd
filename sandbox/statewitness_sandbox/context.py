"""What a tool is given to work with."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Concatenate, ParamSpec

from sqlalchemy.orm import Session

from statewitness_sandbox.clock import Clock
from statewitness_sandbox.journal import Change, Journal
from statewitness_sandbox.tools import Tool

Arguments = ParamSpec("Arguments")


class Context:
    """One call's view of the world: `db`, `now`, `new_id`, `effect` and `sleep`."""

    def __init__(
        self,
        tool: Tool,
        db: Session,
        clock: Clock,
        new_id: Callable[[str], str],
        journal: Journal,
        times: Mapping[str, int],
    ) -> None:
        self.db = db
        self.new_id = new_id
        """`new_id("RF")` gives an id such as `RF-4100027`, the same for the same seed."""
        self.changes: list[Change] = []
        self.reached: list[str] = []
        self._tool = tool
        self._clock = clock
        self._journal = journal
        self._times = times

    @property
    def now(self) -> datetime:
        return self._clock.now

    def sleep(self, seconds: float) -> None:
        """Let virtual time pass."""
        self._clock.advance(seconds)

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
        for _ in range(self._times.get(name, 1)):
            action(self, *args, **kwargs)
            self.db.commit()
        self.changes += self._journal.take(name)
