"""Writing a suite. A failure leaves nothing behind, and no existing file is overwritten."""

import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from statewitness.core.document import Quoted
from statewitness.core.storable import map_leaves
from statewitness_sandbox import BadInput


class _Unquoted(str):
    pass


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _represent_text(dumper: Any, text: str) -> Any:
    if isinstance(text, _Unquoted):
        return dumper.represent_scalar(dumper.resolve(yaml.ScalarNode, str(text), (True, False)), str(text))
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


def _represent_list(dumper: Any, items: list[object]) -> Any:
    """Sentences get a line each, so that one can be deleted."""
    has_sentence = any(isinstance(item, str) and len(item) > 60 for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, False if has_sentence else None)


_Dumper.add_representer(list, _represent_list)
_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(_Unquoted, _represent_text)


def as_typed(tree: object) -> Any:
    """Mark the unquoted values of a document that was read from a file, so that they stay unquoted."""
    return map_leaves(tree, lambda value: _mark(value) if isinstance(value, str) else value)


def _mark(text: str) -> str:
    return str(text) if isinstance(text, Quoted) or "\n" in text else _Unquoted(text)


def scenario_text(keys: Mapping[str, object], comments: Iterable[str]) -> str:
    """Nothing in a comment can start a new line."""
    filled = {key: value for key, value in keys.items() if value}
    text = yaml.dump(
        filled, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110
    )
    lines = ("".join(c if c.isprintable() else " " for c in comment) for comment in comments)
    return "".join(f"# {line}\n" for line in lines) + text


def write_scenario(path: Path, keys: Mapping[str, object], *comments: str) -> None:
    path.write_text(scenario_text(keys, comments), encoding="utf-8")


@contextmanager
def new_suite(out: Path) -> Iterator[Path]:
    """A draft folder, whose contents move to `out` if nothing is raised."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BadInput(f"{out} already exists, and importing never overwrites. Use another --out.")
    draft = out.resolve().with_name(f".importing-{uuid.uuid4().hex[:8]}")
    try:
        draft.mkdir(parents=True)
        yield draft
        out.mkdir(exist_ok=True)
        for entry in draft.iterdir():
            entry.rename(out / entry.name)
    except OSError as error:
        raise BadInput(f"{out} cannot be written: {error.strerror}.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
