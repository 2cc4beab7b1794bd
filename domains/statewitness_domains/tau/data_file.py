"""Reading one of τ's JSON files, with errors that say where it is wrong."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from statewitness_sandbox import BadInput

Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class DataFile:
    path: Path
    wanted: str
    """What the file should be, for a user who must fetch it again."""

    def parse(self, shape: type[Parsed]) -> Parsed:
        try:
            return TypeAdapter(shape).validate_json(self.path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
        except OSError as error:
            problem = f"{self.path} cannot be read: {error.strerror}."
            raise BadInput(f"{problem} It should be {self.wanted}.") from None
        except ValidationError as error:
            first = error.errors(include_input=False)[0]
            raise self.malformed(".".join(map(str, first["loc"])), first["msg"]) from None

    def malformed(self, place: str, problem: str) -> BadInput:
        advice = f"Correct it, or use a fresh {self.wanted}."
        return BadInput(f"{self.path}: {place and f'{place}: '}{problem}. {advice}")
