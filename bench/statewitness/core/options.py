"""The options of a run: the same names in Python and, with dashes, on the command line."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from statewitness_sandbox.errors import BadInput, unknown

RULES = "rules"
"""As a reader: no model, even if the config file names one."""
_ONLY_RUN_AND_SWEEP = (
    "--failed is for run and sweep only. A rerun of what did not pass is a second chance, "
    "so nothing is certified or cleared on it."
)


def _names(value: Any) -> Any:
    """A list, or one text with commas between its items."""
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple | set):
        return value
    return tuple(name.strip() for item in items for name in str(item).strip(", ").split(","))


def _sandbox(name: str) -> str:
    if name not in (known := ("embedded", "docker")):
        raise BadInput(unknown("sandbox", name, known))
    return name


def _faults(value: Any) -> Any:
    return _names([f"{tool}={kind}" for tool, kind in value.items()] if isinstance(value, Mapping) else value)


def _ignore_progress(done: int, total: int) -> None:
    return


Names = Annotated[tuple[str, ...], BeforeValidator(_names)]
Count = Annotated[int, Field(gt=0, le=1_000_000)]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    only: Names = ()
    """Ids, globs, and `tag:X`, `intent:X`, `split:X`, `risk:X` or `level:X`. A scenario may fit any."""
    skip: Names = ()
    """The same, of scenarios to leave out."""
    k: Count = 1
    phrasings: Names = ()
    """By name, or `all`. By default each trial draws one in the first's language; with `any`, in any."""
    draw: int | None = Field(default=None, ge=0, lt=2**63)
    """Every trial plays this draw. By default each plays its own."""
    faults: Annotated[tuple[str, ...], BeforeValidator(_faults)] = ()
    """`"TOOL=KIND"`, several of those, or `{TOOL: KIND}`."""
    seed: int = Field(default=0, ge=-(2**63), lt=2**63)
    sandbox: Annotated[str, AfterValidator(_sandbox)] = "embedded"

    customer: str | None = None
    persona: str | None = None
    language: str | None = None
    """The customer's, as a code such as `es`. By default the config file's, or else that of the phrasing."""
    judge: str | None = None
    reader: str | None = None
    """The model that reads what is said. By default the config file's, or else the rules."""
    config: Path | None = None
    """By default statewitness.yaml in the current folder, if there is one."""
    base_url: str | None = None
    agent_version: str | None = None
    agent_image: str | None = None
    tools: Names = ()
    """The agent is given only these."""
    distractors: int = Field(default=0, ge=0, le=100)

    max_calls: Count | None = None
    max_tokens: int | None = Field(default=None, gt=0)
    max_cost: float | None = Field(default=None, gt=0)
    timeout: float = Field(default=600, gt=0, le=1_000_000)
    concurrency: Count = max(4, os.cpu_count() or 1)
    workers: Count | None = None
    """The most worker processes. By default, one per core."""
    cluster: str | None = None
    """The address of a Dask scheduler."""
    out: Path | None = None
    progress: Callable[[int, int], None] = Field(default=_ignore_progress)
    """Called with the number of finished trials and the total."""

    def portable(self) -> "Options":
        """A copy that can be sent to another process: without `progress` or a subclass's fields."""
        shared = {name: getattr(self, name) for name in Options.model_fields if name != "progress"}
        return Options.model_validate(shared)

    @classmethod
    def of(cls, given: Mapping[str, object]) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problem = error.errors()[0]
        name = str(problem["loc"][0])
        if problem["type"] == "extra_forbidden":
            if name == "failed":
                raise BadInput(_ONLY_RUN_AND_SWEEP)
            raise BadInput(unknown("option", name, cls.model_fields))
        raise BadInput(f"{name}: {problem['msg']}, not {problem['input']!r}.")


class SweepOptions(Options):
    depth: int = Field(default=1, ge=1, le=2)
    budget: Count = 500
    """The most trials with two faults."""
    kinds: Names = ()
    cover: bool = False
    """Try a selection of the faults, at about a tenth of the cost."""
    sample: Count | None = None
    """How many of them to draw at random. By default, enough for the gate's thresholds under faults."""
    fail_fast: bool = False
    """Start no more of an agent's trials once it has failed the gate for good."""
    plan_only: bool = False
    """Run only the trials without faults, and report the plan for the rest."""
