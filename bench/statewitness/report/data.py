"""Results as JSON."""

import json
from dataclasses import is_dataclass
from pathlib import Path

from pydantic_core import to_jsonable_python

_NAMES_OF_TRIALS = ("trials", "marked")


def to_json(result: object, *, trials: bool = True) -> str:
    """A trial is named as [agent, scenario, variant, number]. Those lists are long, and can be left out."""

    def jsonable(value: object) -> object:
        if is_dataclass(value):
            return {
                name: each for name, each in vars(value).items() if trials or name not in _NAMES_OF_TRIALS
            }
        # pydantic refuses a path that is not UTF-8.
        return str(value) if isinstance(value, Path) else to_jsonable_python(value)

    return json.dumps(result, default=jsonable, allow_nan=False)
