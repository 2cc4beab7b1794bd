"""A solution's references to what its earlier calls returned: `$basket.id`, `$basket.lines.0.url`."""

import re
from collections.abc import Callable, Collection
from typing import Any, Self

from statewitness.core.storable import map_leaves

_PATH = r"[A-Za-z_]\w*(?:\.\w+)*"
_REFERENCE = re.compile(rf"\$\$|\$({_PATH})|\$\{{({_PATH})\}}", re.ASCII)

Path = tuple[str, ...]
"""A result's name, then fields and list positions."""


class Deferred(str):
    """Text with such references, which only a trial can fill in. It reads as it was written."""

    parts: tuple[str | Path, ...]

    @classmethod
    def of(cls, raw: str, names: Collection[str], resolve: Callable[[str], str]) -> Self | None:
        """None if it refers to none of these results. `resolve` is given the text between references."""
        parts: list[str | Path] = []
        end = 0
        for match in _REFERENCE.finditer(raw):
            if (path := tuple((match[1] or match[2] or "").split(".")))[0] in names:
                parts += [resolve(raw[end : match.start()]), path]
                end = match.end()
        if not parts:
            return None
        kept = tuple(filter(None, [*parts, resolve(raw[end:])]))
        made = cls("".join(part if isinstance(part, str) else f"${'.'.join(part)}" for part in kept))
        made.parts = kept
        return made


class Results:
    """Those of one trial. A reference to something that was not returned is left as it was written."""

    def __init__(self) -> None:
        self.missing: list[str] = []
        self._named: dict[str, Any] = {}

    def keep(self, name: str | None, result: object) -> None:
        if name:
            self._named[name] = result

    def fill(self, value: Any) -> Any:
        return map_leaves(value, lambda leaf: self._filled(leaf) if isinstance(leaf, Deferred) else leaf)

    def _filled(self, text: Deferred) -> object:
        values = [part if isinstance(part, str) else self._follow(part) for part in text.parts]
        return values[0] if len(values) == 1 else "".join(map(str, values))

    def _follow(self, path: Path) -> object:
        found: Any = self._named
        for step in path:
            if isinstance(found, list):
                found = {str(index): item for index, item in enumerate(found)}
            if not isinstance(found, dict) or step not in found:
                self.missing.append(f"${'.'.join(path)}")
                return self.missing[-1]
            found = found[step]
        return found


def is_deferred(value: object) -> bool:
    """Whether any part of the value is."""
    if isinstance(value, dict | list):
        return any(map(is_deferred, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Deferred)
