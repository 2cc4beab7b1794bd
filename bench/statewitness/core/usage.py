"""The requests, tokens, time and money that a model used."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict


class _Warnings(tuple[str, ...]):
    """They add up, with `+` or `sum`, as the figures beside them do, and each is kept once."""

    __slots__ = ()

    def __add__(self, other: Any) -> "_Warnings":
        return _Warnings(dict.fromkeys((*self, *other))) if other else self

    __radd__ = __add__


class Usage(BaseModel):
    """A figure is None if any reply left it unknown. Usages add up with `+`."""

    model_config = ConfigDict(frozen=True)

    requests: int = 0
    input_tokens: int | None = 0
    cached_tokens: int = 0
    """Those of `input_tokens` that the provider said it had read from its cache."""
    output_tokens: int | None = 0
    seconds: float = 0
    cost: float | None = 0
    """In the currency of the user's prices."""
    repairs: int = 0
    """How many of the model's calls had to be repaired before they could be read."""
    retries: int = 0
    """Requests that met an outage and were sent again. They are not among `requests` or `seconds`."""
    warnings: Annotated[tuple[str, ...], AfterValidator(_Warnings)] = _Warnings()
    """What a reader of the scores should know, such as a parameter that the server refused."""

    @property
    def tokens(self) -> int | None:
        if self.input_tokens is None or self.output_tokens is None:
            return None
        return self.input_tokens + self.output_tokens

    @property
    def cached_share(self) -> float | None:
        return self.cached_tokens / self.input_tokens if self.input_tokens else None

    def __add__(self, other: "Usage | None") -> "Usage":
        return self if other is None else _sum([self, other])


def total(usages: Iterable[Usage | None]) -> Usage | None:
    known = [usage for usage in usages if usage]
    return _sum(known) if known else None


def _sum(usages: list[Usage]) -> Usage:
    columns = ((name, [vars(each)[name] for each in usages]) for name in vars(usages[0]))
    return Usage.model_validate({name: None if None in values else sum(values) for name, values in columns})
