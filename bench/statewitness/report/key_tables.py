"""A JSON Schema as Markdown tables of keys: one for the file, and one for each nested part."""

import json
from collections.abc import Iterator
from typing import Any

Schema = dict[str, Any]


def key_tables(schema: Schema) -> str:
    parts: dict[str, Schema] = schema.get("$defs", {})
    used_under: dict[str, list[str]] = {}

    def visit(part: Schema, path: str) -> None:
        for key, value in part.get("properties", {}).items():
            for name in dict.fromkeys(_references(value)):
                is_new = name not in used_under
                used_under.setdefault(name, []).append(f"`{path}{key}`")
                if is_new:
                    visit(parts[name], f"{path}{key}.")

    visit(schema, "")
    sections = [("The top level", schema)]
    sections += [(f"Under {', '.join(paths)}", parts[name]) for name, paths in used_under.items()]
    return "\n\n".join(_section(title, part, parts) for title, part in sections if _is_explained(part))


def _is_explained(part: Schema) -> bool:
    return any("description" in value for value in part.get("properties", {}).values())


def _references(tree: object) -> Iterator[str]:
    if isinstance(tree, dict) and "$ref" in tree:
        yield tree["$ref"].rpartition("/")[2]
    elif isinstance(tree, dict | list):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from _references(child)


def _section(title: str, part: Schema, parts: dict[str, Schema]) -> str:
    lines = [f"## {title}", ""]
    if about := _one_line(part):
        lines += [about, ""]
    lines += ["| Key | Meaning |", "|---|---|"]
    for key, value in part["properties"].items():
        required = " (required)" if key in part.get("required", ()) else ""
        meaning = " ".join(filter(None, [_one_line(value), _values(value, parts)])).replace("|", "\\|")
        lines.append(f"| `{key}`{required} | {meaning} |")
    return "\n".join(lines)


def _one_line(part: Schema) -> str:
    return " ".join(part.get("description", "").split())


def choices_of(value: Schema, parts: dict[str, Schema]) -> list[Any]:
    """The values that it may have, if they are listed."""
    forms = [value, *value.get("anyOf", ()), *(parts[name] for name in _references(value))]
    return [choice for form in forms for choice in form.get("enum", form.get("items", {}).get("enum", ()))]


def _values(value: Schema, parts: dict[str, Schema]) -> str:
    default = value.get("default")
    if choices := choices_of(value, parts):
        return ", ".join(f"`{each}` (default)" if each == default else f"`{each}`" for each in choices) + "."
    if default in (None, "") or default is False or isinstance(default, list | dict):
        return ""
    return f"Default: `{default if isinstance(default, str) else json.dumps(default)}`."
