"""Strict YAML: every scalar is read as text, and every error has its file and line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from statewitness.core.files import read_text
from statewitness.core.place import Place, Steps
from statewitness.core.storable import map_leaves
from statewitness_sandbox.contracts.schema import to_cell
from statewitness_sandbox.errors import BadInput, unknown

MAX_BYTES = 2**20
MAX_DEPTH = 40
MAX_NODES = 200_000

Model = TypeVar("Model", bound=BaseModel)

_LINE_BREAK = re.compile("[\n\x85\u2028\u2029]")
_TIGHT_COMMENT = re.compile(r"[ \t]+#[^\s#]")
_THOUSANDS = re.compile(r"\d,\d{3}(?!\d)")
_FENCES = ("```", "~~~")
_QUOTE_IT = "If the # is part of the value, put the value in quotes."


class Quoted(str):
    """A scalar written in quotes, which stays text even inside a JSON column."""


def read_document(file: Path) -> tuple[Any, Place]:
    """The file as text, lists, dictionaries and None."""
    text = read_text(file, MAX_BYTES)
    reader = _Reader(file, text)
    try:
        return reader.document(), Place(file, reader.lines)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        # Only an unindented fence counts: an indented one may be part of a text, such as a prompt.
        if fence := next((n for n, each in enumerate(reader.source, 1) if each.startswith(_FENCES)), None):
            raise BadInput(
                f"{file}:{fence}: this line is a Markdown code fence. "
                "Keep only the YAML: remove the fences, and any words around them."
            ) from None
        begun = error.context_mark.line if error.context_mark else line
        nearby = "".join(reader.source[begun : line + 1])
        hint = "Check the indentation and brackets, and quote any text that holds one of : , { } [ ]."
        hint = "Indent with spaces, not tabs." if "\t" in nearby else _QUOTE_IT if " #" in nearby else hint
        if ":\xa0" in "".join(reader.source[: line + 1]):
            hint = "A colon is followed by a no-break space, as in pasted text. Type an ordinary space."
        where = f" ({error.context}, from line {begun + 1})" if begun != line else ""
        raise BadInput(f"{file}:{line + 1}: not valid YAML: {error.problem}{where}. {hint}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise BadInput(f"{file}:{line}: not valid YAML: {error.reason}. Save it as plain UTF-8.") from None


class _Reader:
    def __init__(self, file: Path, text: str) -> None:
        self.lines: dict[Steps, int] = {}
        self.source = _LINE_BREAK.split(text)
        self._file = file
        self._events = yaml.parse(text, Loader=yaml.CBaseLoader)
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._nodes = 0
        self._deepest = 0

    def document(self) -> Any:
        next(self._events)
        if not isinstance(next(self._events), yaml.DocumentStartEvent):
            raise BadInput(f"{self._file}:1: the file is empty.")
        tree = self._node(next(self._events), ())
        for event in self._events:
            if isinstance(event, yaml.CollectionStartEvent) or getattr(event, "value", False):
                raise self._error(event, "a second document starts here. Give it a file of its own.")
        return tree

    def _node(self, event: Any, steps: Steps) -> Any:
        self.lines.setdefault(steps, event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(event, unknown("anchor", event.anchor or "", self._anchors))
            value, size, height = self._anchors[event.anchor]
            self._count(event, size, len(steps) + height)
            return value
        if event.tag:
            raise self._error(
                event, f"tags such as {event.tag} are not read. If it is text, put it in quotes."
            )
        before, deepest, self._deepest = self._nodes, self._deepest, 0
        self._count(event, 1 + len(getattr(event, "value", "")) // 100, len(steps))
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, steps)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._node(item, (*steps, i)) for i, item in enumerate(self._until_end())]
        else:
            value = self._mapping(steps)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._nodes - before, self._deepest - len(steps))
        self._deepest = max(deepest, self._deepest)
        return value

    def _mapping(self, steps: Steps) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key in self._until_end():
            if not isinstance(key, yaml.ScalarEvent):
                raise self._error(key, "a key must be plain text.")
            inner = (*steps, key.value)
            if key.value in mapping:
                raise self._error(key, f"duplicate key {key.value!r}, first on line {self.lines[inner]}.")
            self.lines[inner] = key.start_mark.line + 1 if key.start_mark else 1
            mapping[key.value] = self._node(next(self._events), inner)
        return mapping

    def _scalar(self, event: Any, steps: Steps) -> str | None:
        if event.style:
            return Quoted(event.value)
        end = event.end_mark
        rest = self.source[end.line][end.column :] if end.line < len(self.source) else ""
        place = Place(self._file, self.lines, steps)
        if not event.value:
            hint = "Give one, or remove the key. Between { and }, text with a comma needs quotes."
            raise place.error(f"no value. {_QUOTE_IT if '#' in rest else hint}")
        if _TIGHT_COMMENT.match(rest):
            raise place.error(
                f"YAML drops {rest.strip()[:40]!r} as a comment. {_QUOTE_IT} If not, put a space after the #."
            )
        if _THOUSANDS.match(event.value[-1] + rest):
            raise place.error(
                f"YAML splits {event.value[-20:] + rest[:4]!r} at the comma. "
                "If it is one number, put the value in quotes. If not, put a space after the comma."
            )
        return None if event.value in ("null", "~") else str(event.value)

    def _until_end(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _count(self, event: Any, nodes: int, depth: int) -> None:
        self._nodes += nodes
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise self._error(event, f"nested more than {MAX_DEPTH} deep.")
        if self._nodes > MAX_NODES:
            raise self._error(event, f"more than {MAX_NODES:,} values, with aliases expanded.")

    def _error(self, event: Any, problem: str) -> BadInput:
        return BadInput(f"{self._file}:{event.start_mark.line + 1}: {problem}")


def validate(model: type[Model], tree: object, place: Place) -> Model:
    try:
        return model.model_validate(tree)
    except ValidationError as error:
        # A misspelt key also causes a "missing" error, so report the misspelling first.
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    steps, kind = problem["loc"], problem["type"]
    inner = Place(place.file, place.lines, (*place.steps, *steps))
    if kind == "extra_forbidden":
        raise inner.error(unknown("key", str(steps[-1]), _keys_at(model, steps[:-1])))
    if kind == "missing":
        raise inner.error(f"the key {steps[-1]!r} is missing.")
    if kind == "literal_error":
        raise inner.error(unknown("value", str(problem["input"]), re.findall("'(.*?)'", problem["msg"])))
    shapes = {"model_type": "keys and values", "dict_type": "keys and values", "list_type": "a list"}
    wanted = (shapes | {"string_type": "text"}).get(kind)
    raise inner.error(f"expected {wanted}." if wanted else problem["msg"].removeprefix("Value error, ") + ".")


def _keys_at(model: type[BaseModel], steps: Steps) -> list[str]:
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    for index, step in enumerate(steps):
        if step in fields:
            inner = next(_models_in(fields[str(step)].annotation))
            return _keys_at(inner, steps[index + 1 :])
    return list(fields)


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


_JSON_SCALAR = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?|true|false")


def as_json(value: object) -> Any:
    """A JSON column has no type to go by, so unquoted numbers and booleans mean what they do in JSON."""
    return map_leaves(value, _json_scalar)


def _json_scalar(value: object) -> object:
    if isinstance(value, str):
        bare = not isinstance(value, Quoted) and _JSON_SCALAR.fullmatch(value)
        return json.loads(value) if bare else str(value)
    return to_cell(value)
