"""Choosing among a suite's files by id, by glob, or by a key such as `tag:refund`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Protocol

from statewitness.core.document import read_document, validate
from statewitness.scenario.format import RouteKeys, ScenarioFile
from statewitness_sandbox.errors import BadInput, unknown


class Described(Protocol):
    """A scenario's file, or its entry in a run's manifest."""

    @property
    def route(self) -> RouteKeys | None: ...
    @property
    def tags(self) -> list[str]: ...
    @property
    def level(self) -> int | None: ...
    @property
    def split(self) -> str: ...


FACETS: dict[str, Callable[[Described], list[str]]] = {
    "intent": lambda keys: [keys.route.intent] if keys.route else [],
    "risk": lambda keys: [keys.route.risk] if keys.route else [],
    "tag": lambda keys: keys.tags,
    "level": lambda keys: [str(keys.level)] if keys.level else [],
    "split": lambda keys: [keys.split],
}
"""The keys by which scenarios are selected and results are broken down."""

Selectors = str | Sequence[str]
"""A list, or one text with commas between its items."""


def select(files: Mapping[str, Path], only: Selectors, skip: Selectors) -> list[str]:
    """The ids that fit any of `only`, or all if it is empty, and none of `skip`.

    Ids and globs read no file. Raises `BadInput` for a selector that fits nothing, or if none is left.
    """
    matcher = _Matcher(files)
    wanted, unwanted = _as_list(only), _as_list(skip)
    for selector in (*wanted, *unwanted):
        matcher.require_match(selector)
    named, skipped = matcher.named_by(wanted), matcher.named_by(unwanted)
    wanted_keys, unwanted_keys = (list(filter(matcher.is_by_key, each)) for each in (wanted, unwanted))
    chosen = [
        name
        for name in files
        if name not in skipped
        and (not wanted or name in named or matcher.has_any(name, wanted_keys))
        and not matcher.has_any(name, unwanted_keys)
    ]
    if not chosen:
        raise BadInput(f"--skip {','.join(unwanted)} leaves no scenario.")
    return chosen


def _as_list(selectors: Selectors) -> list[str]:
    return [each.strip() for each in selectors.split(",")] if isinstance(selectors, str) else list(selectors)


def _fits(text: str, pattern: str) -> bool:
    return text == pattern or fnmatchcase(text, pattern)


def _split(selector: str) -> tuple[str, str]:
    facet, _, value = selector.partition(":")
    return facet.strip(), value.strip()


class _Matcher:
    def __init__(self, files: Mapping[str, Path]) -> None:
        self._files = files
        self._read: dict[str, ScenarioFile | BadInput] = {}

    def is_by_key(self, selector: str) -> bool:
        """A scenario's own id always means just that scenario, whatever characters it has."""
        return selector not in self._files and ":" in selector and _split(selector)[0] in FACETS

    def named_by(self, selectors: Sequence[str]) -> set[str]:
        globs = [each for each in selectors if each not in self._files and not self.is_by_key(each)]
        by_glob = {name for glob in globs for name in self._files if _fits(name, glob)}
        return by_glob | (self._files.keys() & selectors)

    def has_any(self, name: str, selectors: Sequence[str]) -> bool:
        """A file that cannot be read is an error, since leaving it out could hide a scenario that fits."""
        if not selectors:
            return False
        if isinstance(keys := self._keys(name), BadInput):
            raise BadInput(
                f"{selectors[0]} needs the keys of this file. Fix it, or --skip it by its id.\n{keys}"
            )
        pairs = map(_split, selectors)
        return any(_fits(value, pattern) for facet, pattern in pairs for value in FACETS[facet](keys))

    def require_match(self, selector: str) -> None:
        if selector in self._files:
            return
        facet, pattern = _split(selector)
        if self.is_by_key(selector):
            if not any(self.has_any(name, [selector]) for name, _ in self._readable()):
                for name in self._files:  # the one that was meant may be the one that is broken
                    self.has_any(name, [selector])
                known = {value for _, keys in self._readable() for value in FACETS[facet](keys)}
                raise BadInput(f"{selector} matches no scenario: {unknown(facet, pattern, sorted(known))}")
        elif not self.named_by([selector]):
            if ":" in selector:
                raise BadInput(f"{selector} matches no scenario: {unknown('selector', facet, FACETS)}")
            nameable = [name for name, keys in self._readable() if keys.split != "holdout"]
            raise BadInput(unknown("scenario", selector, nameable))

    def _readable(self) -> Iterator[tuple[str, ScenarioFile]]:
        return ((name, keys) for name in self._files if not isinstance(keys := self._keys(name), BadInput))

    def _keys(self, name: str) -> ScenarioFile | BadInput:
        if name not in self._read:
            try:
                self._read[name] = validate(ScenarioFile, *read_document(self._files[name]))
            except BadInput as error:
                self._read[name] = error
        return self._read[name]
