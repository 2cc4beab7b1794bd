"""Columns that the tables of both τ domains have."""

from sqlalchemy import Column, Integer, Text

from statewitness_sandbox import BOOKKEEPING

ADDRESS = ("address1", "address2", "city", "country", "state", "zip")


def texts(*names: str) -> list[Column[str]]:
    # Not LOOSE: τ compares text exactly, addresses too, and our scores must be comparable with its own.
    return [Column(name, Text, nullable=False) for name in names]


def position() -> Column[int]:
    return Column("position", Integer, nullable=False, info=BOOKKEEPING)
