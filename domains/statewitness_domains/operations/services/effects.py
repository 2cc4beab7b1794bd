"""The two effects that most writes consist of."""

from statewitness_sandbox import Context


def insert(ctx: Context, *rows: object) -> None:
    ctx.db.add_all(rows)


def update(ctx: Context, row: object, /, **columns: object) -> None:
    for name, value in columns.items():
        setattr(row, name, value)
