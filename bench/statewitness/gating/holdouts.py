"""Keeping the names of holdout scenarios out of what a gate says of its exceptions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from statewitness.gating.file import Gate
from statewitness.gating.result import GateException
from statewitness.gating.suite_files import may_be_holdout, suite_files
from statewitness.store.manifest import Manifest

_UNNAMED = "a holdout scenario"


class HoldoutMask:
    """A reason is free text, and may name one too."""

    def __init__(self, manifest: Manifest, gate: Gate, holdout: bool) -> None:
        self._names = set() if holdout else set(_holdouts(manifest, gate))
        choices = "|".join(map(re.escape, sorted(self._names, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<![\w-])(?:{choices})(?![\w-])") if choices else None

    def exception(self, each: GateException) -> GateException:
        trials = [slot for slot in each.trials if slot[1] not in self._names]
        return replace(each, text=self._text(each.text), trials=trials)

    def gate(self, gate: Gate) -> Gate:
        failures = [
            entry.model_copy(
                update={"scenario": [*map(self._text, entry.scenario)], "reason": self._text(entry.reason)}
            )
            for entry in gate.accept.failures
        ]
        return gate.model_copy(update={"accept": gate.accept.model_copy(update={"failures": failures})})

    def _text(self, text: str) -> str:
        return self._pattern.sub(_UNNAMED, text) if self._pattern else text


def _holdouts(manifest: Manifest, gate: Gate) -> Iterator[str]:
    yield from manifest.holdouts
    listed = {name for entry in gate.accept.failures for name in entry.scenario}
    if unplayed := listed - manifest.scenarios.keys():
        files = suite_files(manifest.suite, Path()) or {}
        yield from (name for name in unplayed & files.keys() if may_be_holdout(files[name]))
