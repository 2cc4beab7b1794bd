"""The parts of a user's profile that both databases spell alike."""

from dataclasses import dataclass
from typing import Literal

from pydantic import ConfigDict


class Record:
    """Subclasses are plain dataclasses: checked when a file is parsed, and cheap to build from rows."""

    __pydantic_config__ = ConfigDict(extra="forbid", strict=True)


@dataclass(frozen=True)
class Name(Record):
    first_name: str
    last_name: str


@dataclass(frozen=True)
class Address(Record):
    address1: str
    address2: str
    city: str
    country: str
    state: str
    zip: str


@dataclass(frozen=True)
class CreditCard(Record):
    source: Literal["credit_card"]
    id: str
    brand: str
    last_four: str
