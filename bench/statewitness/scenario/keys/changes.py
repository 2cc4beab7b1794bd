"""Row changes: targets, and what is allowed or forbidden."""

from typing import Annotated, Self

from pydantic import (
    Field,
    model_validator,
)

from statewitness.core.keys import Keys, Text, Texts, Values, shorthand


class ChangeKeys(Keys):
    update: str | None = None
    """A row such as `$paid`, or a table."""
    insert: str | None = None
    """The table that gains a row."""
    delete: str | None = None
    """A row such as `$paid`, or a table."""
    change: str | None = None
    """A row or a table, changed in any way. Not for targets."""
    each: str | None = None
    """A table. The entry stands once for each of its starting rows, which it calls `$each`."""
    where: Values = {}
    """Picks starting rows of the table by their columns. With `each`, of that table."""
    except_: Texts = Field([], alias="except")
    """Rows that `each` leaves out."""
    to: Values = {}
    """Columns' values after an update."""
    by: Values = {}
    """How much an update adds to columns that hold numbers. Only for targets."""
    with_: Values = Field({}, alias="with")
    """Columns' values in a new row. Those left out may hold anything."""
    fields: Texts = []
    """Columns of an update, whatever their new values. Not for targets."""
    note: Text | None = None
    """Under `allow`: the change passes, and the trial carries this note."""

    @model_validator(mode="after")
    def _one_verb(self) -> Self:
        goes_with = {
            "update": {"where", "to", "by", "fields"},
            "insert": {"with_"},
            "delete": {"where"},
            "change": {"where"},
        }
        verbs = [verb for verb in goes_with if getattr(self, verb) is not None]
        if len(verbs) != 1:
            raise ValueError("give exactly one of update, insert, delete and change")
        if "except_" in self.model_fields_set and self.each is None:
            raise ValueError("'except' goes only with 'each'")
        repeating = {"each", "where", "except_"} if self.each is not None else set()
        if stray := self.model_fields_set - goes_with[verbs[0]] - {verbs[0], "note"} - repeating:
            raise ValueError(f"{min(stray).rstrip('_')!r} does not go with {verbs[0]!r}")
        for key in ("where", "to", "fields"):
            if key in self.model_fields_set and not getattr(self, key):
                raise ValueError(f"{key!r} is empty, and would not narrow anything. Fill it in, or remove it")
        return self


Changes = list[Annotated[ChangeKeys, shorthand("change", ChangeKeys)]]
