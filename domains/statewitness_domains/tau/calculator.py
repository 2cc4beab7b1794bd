"""Arithmetic with Python's precedence and rounding, in bounded time and without running any code."""

import math
import operator
import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from statewitness_domains.tau.text import Text
from statewitness_sandbox import Context, Refused, Service

service = Service("calculator")

Expression = Annotated[Text, Field(description="Numbers, + - * /, brackets and spaces: '(19.99 + 5) * 2'.")]

_LONGEST = 2000
_DEEPEST = 50
_ALLOWED = frozenset("0123456789+-*/(). ")
_TOKEN = re.compile(r"\d+\.\d*|\.\d+|0+|\d+|\*\*|//|\S")
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "**": operator.pow,
}


@service.read(errors=["invalid_expression", "division_by_zero", "too_large"])
def calculate(ctx: Context, expression: Expression) -> str:
    """Work out an arithmetic expression, to two decimal places."""
    if len(expression) > _LONGEST:
        raise Refused("too_large", f"The expression is longer than {_LONGEST} characters.")
    if not _ALLOWED.issuperset(expression):
        raise Refused("invalid_expression", "Use only numbers, + - * /, brackets and spaces.")
    try:
        return str(round(float(_Reader(expression).whole()), 2))
    except ZeroDivisionError:
        raise Refused("division_by_zero", "The expression divides by zero.") from None
    except OverflowError:
        raise Refused("too_large", "A number in the calculation is too large.") from None


class _Reader:
    """Recursive descent that computes as it reads. Integers stay exact, as they do in Python."""

    def __init__(self, expression: str) -> None:
        self._tokens: list[str] = ["", *reversed(_TOKEN.findall(expression))]

    def whole(self) -> float:
        value = self._sum(0)
        self._expect("")
        return value

    def _sum(self, depth: int) -> float:
        value = self._product(depth)
        while self._tokens[-1] in ("+", "-"):
            value = _apply(value, self._tokens.pop(), self._product(depth))
        return value

    def _product(self, depth: int) -> float:
        value = self._factor(depth)
        while self._tokens[-1] in ("*", "/", "//"):
            value = _apply(value, self._tokens.pop(), self._factor(depth))
        return value

    def _factor(self, depth: int) -> float:
        if depth > _DEEPEST:
            raise Refused("too_large", f"The expression is nested more than {_DEEPEST} deep.")
        token = self._tokens.pop()
        if token in ("+", "-"):
            value = self._factor(depth + 1)
            return value if token == "+" else -value
        if token == "(":
            value = self._sum(depth + 1)
            self._expect(")")
        elif token.strip(".")[:1].isdigit():
            value = _finite(float(token) if "." in token else int(token))
        else:
            raise _unexpected(token)
        if self._tokens[-1] == "**":
            return _apply(value, self._tokens.pop(), self._factor(depth + 1))
        return value

    def _expect(self, wanted: str) -> None:
        if (token := self._tokens.pop()) != wanted:
            raise _unexpected(token)


def _apply(left: float, symbol: str, right: float) -> float:
    # A power is tried in floats first: they overflow at once, where integers would grind for hours.
    if symbol == "**" and isinstance(float(left) ** right, complex):
        raise Refused("invalid_expression", "The result is not a real number.")
    return _finite(_OPERATORS[symbol](left, right))


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise OverflowError
    return value


def _unexpected(token: str) -> Refused:
    problem = f"has an unexpected {token[:20]!r}" if token else "is incomplete"
    return Refused("invalid_expression", f"The expression {problem}.")
