"""A position in a user's file, for errors that name the line."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from statewitness_sandbox.errors import BadInput

Steps = tuple[str | int, ...]


@dataclass(frozen=True)
class Place:
    """A position in a document. `place / "key" / 0` is a position nested inside it."""

    file: Path
    lines: Mapping[Steps, int]
    steps: Steps = ()

    def __truediv__(self, step: str | int) -> "Place":
        return Place(self.file, self.lines, (*self.steps, step))

    def error(self, problem: str) -> BadInput:
        # A shorthand has fewer levels than its long form, so skip the steps that the file lacks.
        steps: Steps = ()
        for step in self.steps:
            if (*steps, step) in self.lines:
                steps += (step,)
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
        return BadInput(f"{self.file}:{self.lines.get(steps, 1)}: {path and path[1:] + ': '}{problem}")

    @contextmanager
    def locate_errors(self) -> Iterator[None]:
        """Add this file and line to any `BadInput` raised inside the block."""
        try:
            yield
        except BadInput as error:
            raise self.error(str(error)) from None
