"""Values for the arguments that a case leaves open, so that its solution can make the call."""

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


def examples(schema: Mapping[str, Any], definitions: Mapping[str, Any]) -> list[Any]:
    """Values that fit a JSON Schema: each of its choices, or else one."""
    if "$ref" in schema:
        return examples(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return [value for option in options for value in examples(option, definitions)]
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
            return [examples(schema.get("items", {}), definitions)[:1] * max(schema.get("minItems", 1), 1)]
        case "object":
            required = schema.get("required", ())
            return [{name: examples(schema["properties"][name], definitions)[0] for name in required}]
    if "pattern" in schema:
        return [text_matching(schema["pattern"])]
    text = "example".ljust(schema.get("minLength", 0), "x")[: schema.get("maxLength")]
    return [_FORMATS.get(schema.get("format", ""), text)]


def text_matching(pattern: str) -> str:
    """A short text for a regular expression. Look-arounds are ignored, so the caller must check it."""
    return _spell(import_module("re._parser").parse(pattern))


def _spell(parts: Iterable[tuple[Any, Any]]) -> str:
    text = ""
    for code, value in parts:
        match str(code):
            case "LITERAL":
                text += chr(value)
            case "ANY" | "NOT_LITERAL":
                text += "x" if value == ord("1") else "1"
            case "IN":
                text += _member(value)
            case "BRANCH":
                text += _spell(value[1][0])
            case "SUBPATTERN":
                text += _spell(value[3])
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                text += _spell(value[2]) * min(value[0], 1000)
    return text


def _member(items: list[tuple[Any, Any]]) -> str:
    def holds(character: str) -> bool:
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
    return next((character for character in [*_ALPHABET, *own] if holds(character) != negated), "")
