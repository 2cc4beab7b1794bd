"""Example values for the arguments that a case does not give, so that its solution can make the call."""

import re
import string
from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Any

_FORMATS = {
    "date": "2026-03-10",
    "date-time": "2026-03-10T09:00:00",
    "time": "09:00:00",
    "uuid": "00000000-0000-4000-8000-000000000001",
    "email": "someone@example.com",
}
_CLASSES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "SPACE": r"\s", "NOT_SPACE": r"\S", "WORD": r"\w"}
_ALPHABET = "1" + string.ascii_letters + string.digits + " " + string.punctuation


def example_values(schema: Mapping[str, Any], definitions: Mapping[str, Any]) -> list[Any]:
    """Values that fit a JSON Schema: all its choices if it lists any, or else a single example."""
    if "$ref" in schema:
        return example_values(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return [value for option in options for value in example_values(option, definitions)]
    if "enum" in schema or "const" in schema:
        return list(schema.get("enum") or [schema["const"]])
    match schema.get("type"):
        case "integer" | "number":
            least = schema.get("minimum", schema.get("exclusiveMinimum", 0) + 1)
            return [min(max(least, 1), schema.get("maximum", max(least, 1)))]
        case "boolean":
            return [False, True]
        case "null":
            return [None]
        case "array":
            return [
                example_values(schema.get("items", {}), definitions)[:1] * max(schema.get("minItems", 1), 1)
            ]
        case "object":
            required = schema.get("required", ())
            return [{name: example_values(schema["properties"][name], definitions)[0] for name in required}]
    if "pattern" in schema:
        return [text_matching(schema["pattern"])]
    text = "example".ljust(schema.get("minLength", 0), "x")[: schema.get("maxLength")]
    return [_FORMATS.get(schema.get("format", ""), text)]


def text_matching(pattern: str) -> str:
    """A short text for a regular expression. Look-arounds are ignored, so the caller must check it."""
    return _text_for(import_module("re._parser").parse(pattern))


def _text_for(parts: Iterable[tuple[Any, Any]]) -> str:
    text = ""
    for code, value in parts:
        match str(code):
            case "LITERAL":
                text += chr(value)
            case "ANY" | "NOT_LITERAL":
                text += "x" if value == ord("1") else "1"
            case "IN":
                text += _character_in(value)
            case "BRANCH":
                text += _text_for(value[1][0])
            case "SUBPATTERN":
                text += _text_for(value[3])
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                text += _text_for(value[2]) * min(value[0], 1000)
    return text


def _character_in(items: list[tuple[Any, Any]]) -> str:
    def is_listed(character: str) -> bool:
        return any(
            (str(code) == "LITERAL" and ord(character) == value)
            or (str(code) == "RANGE" and value[0] <= ord(character) <= value[1])
            or (str(code) == "CATEGORY" and re.match(_CLASSES.get(str(value)[9:], r"\W"), character))
            for code, value in items
        )

    own = [
        chr(v if str(code) == "LITERAL" else v[0]) for code, v in items if str(code) in ("LITERAL", "RANGE")
    ]
    negated = str(items[0][0]) == "NEGATE"
    return next((character for character in [*_ALPHABET, *own] if is_listed(character) != negated), "")
