"""Reading the rows that a maker builds on, and adding one under a new id."""

from typing import Any

from statewitness_sandbox import BadInput, Seeder
from statewitness_services.tables import Base

Row = dict[str, Any]


def existing(seeder: Seeder, model: type[Base], **key: str) -> Row:
    if rows := seeder.find(model, **key):
        return rows[0]
    wanted = ", ".join(map(repr, key.values()))
    raise BadInput(f"there is no {model.__name__.lower()} {wanted}. Refer to one made earlier, as $name.")


def add(seeder: Seeder, model: type[Base], prefix: str, /, **values: Any) -> Row:
    return seeder.insert(model, **{"id": seeder.new_id(model, prefix), **values})


def refuse_derived(columns: Row, **options: str) -> None:
    """Refuse each column that follows from an option, since setting it would contradict the other rows."""
    for column, option in options.items():
        if column in columns:
            raise BadInput(f"{column} cannot be set here. It follows from {option}.")
