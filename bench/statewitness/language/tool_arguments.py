"""Exact matching of the values that an agent's words give for a tool of the customer's."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from statewitness.core.mentions import mentions, numbers
from statewitness.core.storable import leaves
from statewitness_sandbox import Tool

_CODE = re.compile(r"(?<![A-Za-z0-9$€£¥.,_-])#?(?:[A-Za-z][A-Za-z_-]*\d|\d{4})[A-Za-z0-9_-]*(?![.,]\d)")
_QUOTED = re.compile(r"""["“「]([^"”」\n]{1,200})["”」]|(?<!\w)'([^'\n]{1,200})'(?!\w)""")


def parameters_of(tool: Tool) -> dict[str, dict[str, Any]]:
    """Each argument's schema, without a reference or an optional null around it."""
    whole = tool.schema["parameters"]

    def plain(schema: dict[str, Any]) -> dict[str, Any]:
        schema = next((each for each in schema.get("anyOf", ()) if each.get("type") != "null"), schema)
        return dict(whole.get("$defs", {}).get(schema.get("$ref", "").rpartition("/")[2], schema))

    return {name: plain(schema) for name, schema in whole["properties"].items() if name != "idempotency_key"}


def arguments_in(tool: Tool, text: str, known: Mapping[str, Any]) -> dict[str, Any]:
    """Those for which the text has just one candidate. `known` values show what an id looks like."""
    text, parameters = unicodedata.normalize("NFKC", text), parameters_of(tool)
    found = {}
    for name, schema in parameters.items():
        is_alone = sum(_kind(*each) == _kind(name, schema) for each in parameters.items()) == 1
        values = _after_name(name, schema, text) or (
            _candidates(name, schema, text, known.get(name)) if is_alone or "enum" in schema else []
        )
        if len(values) == 1:
            found[name] = values[0]
    return found


def is_stated(name: str, value: object, text: str) -> bool:
    """Whether the text holds all of an argument's value. No text plainly holds a true or a false."""
    return all(
        not isinstance(leaf, bool)
        and (mentions(text, str(leaf)) or (name.endswith("_cents") and _in_cents(leaf, text)))
        for leaf in leaves(value, str, int, float, bool)
    )


def _in_cents(value: object, text: str) -> bool:
    return any(number * 100 == value for number in numbers(text))


def _kind(name: str, schema: Mapping[str, Any]) -> object:
    return "enum" if "enum" in schema else "money" if name.endswith("_cents") else schema.get("type")


def _after_name(name: str, schema: Mapping[str, Any], text: str) -> list[Any]:
    """As in "with amount cents 1500" or "card name: Gold"."""
    label = re.escape(name).replace("_", "[ _]")
    if not (
        found := re.search(
            rf"(?:\bwith |, ){label} (.+?)(?=, |\.?$)|\b{label} ?[:=] ?(.+?)(?=, |\.?$)", text, re.I
        )
    ):
        return []
    value = (found[1] or found[2]).strip("\"' ")
    if "enum" in schema:
        return _candidates(name, schema, value, None)
    if schema.get("type") == "boolean":
        return {"true": [True], "false": [False]}.get(value.lower(), [])
    return [value] if schema.get("type") == "string" else _numbers(numbers(value), schema)


def _candidates(name: str, schema: Mapping[str, Any], text: str, known: object) -> list[Any]:
    if "enum" in schema:
        named = [each for each in schema["enum"] if mentions(text, str(each))]
        return [
            one for one in named if not any(one != each and mentions(str(each), str(one)) for each in named)
        ]
    if schema.get("type") in ("integer", "number"):
        if name.endswith("_cents"):
            return [int(each * 100) for each in numbers(text, money=True)]
        return _numbers(numbers(text, money=True) or numbers(text), schema)
    if schema.get("type") != "string":
        return []
    codes = list(dict.fromkeys(_CODE.findall(text)))
    if known is not None:
        return [code for code in codes if _shape(code) == _shape(str(known))]
    return codes or ["".join(each) for each in _QUOTED.findall(text)]


def _numbers(found: frozenset[Decimal], schema: Mapping[str, Any]) -> list[Any]:
    if schema.get("type") == "number":
        return list(map(float, found))
    return [int(each) for each in found if schema.get("type") == "integer" and not each % 1]


def _shape(code: str) -> str:
    return re.sub(r"\d", "0", code.casefold())
