"""Makers: the functions with which a scenario asks for its starting rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from statewitness_sandbox.contracts.tools import parameters_model

Model = type | sa.Table | str
"""A mapped class, a table, or a table's name."""
Values = dict[str, Any]


def table_name(model: Model) -> str:
    return model if isinstance(model, str) else str(getattr(model, "__table__", model).name)  # type: ignore[union-attr]


@dataclass(frozen=True, eq=False)
class Maker:
    """Makes one kind of starting row for a scenario's `given`, with the rows that go with it."""

    table: str
    function: Callable[..., Values]

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> type[BaseModel]:
        return parameters_model(self.function)

    def __call__(self, seeder: Any, /, **values: Any) -> Values:
        return self.function(seeder, **values)


def maker(model: Model) -> Callable[[Callable[..., Values]], Maker]:
    """Declare `function(seeder, typed options…, **columns)`, which returns the row that it made.

    A scenario gives it options, and any columns of the table. A row passed as an option, `customer: $me`,
    arrives as its key. Raise `BadInput` for options that make no sense together.
    """
    return lambda function: Maker(table_name(model), function)
