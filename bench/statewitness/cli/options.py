"""The options that commands share. Those added by `shared` take their names and defaults from `Options`."""

import inspect
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Of a text file that is not UTF-8: cp1252, gbk.")
]

Suite = Annotated[str, Argument(help="A folder of scenarios, one scenario file, or a built-in suite's name.")]
RerunSuite = Annotated[
    str | None,
    Argument(
        help="A folder of scenarios, one file, or a built-in suite. With --failed, by default that run's."
    ),
]
Failed = Annotated[
    Path | None,
    Option(metavar="RUN", help="Play only what did not pass there, with its options. Never passes a gate."),
]
RunPath = Annotated[Path, Argument(metavar="RUN", help="A run folder.")]
Agent = Annotated[str | None, Option(metavar="NAME", help="Just this agent.")]
Json = Annotated[bool, Option("--json", help="Print JSON instead.")]
Holdout = Annotated[bool, Option("--holdout", help="Name holdout scenarios, not only count them.")]
Common = Annotated[bool, Option("--common", help="If the runs differ, compare the part that they share.")]
Words = Annotated[
    str | None, Option(metavar="model|rules", help="rules accepts words that no qualified model has read.")
]
Baseline = Annotated[Path | None, Option(metavar="RUN", help="A run not to fall behind.")]
Sample = Annotated[
    int | None,
    Option(metavar="N", help="How many of a covering sweep's faults are drawn at random, for its rates."),
]
FailFast = Annotated[
    bool, Option("--fail-fast", help="Stop spending on an agent once it has failed the gate for good.")
]

_MANY = list[str]
_OPTIONS: dict[str, tuple[Any, list[str], str, str]] = {
    "agents": (
        _MANY,
        ["--agent"],
        "SPEC",
        "python:FILE:NAME, openai:MODEL, http:URL, a2a:URL, cmd:COMMAND or a name.",
    ),
    "customer": (
        str,
        [],
        "SPEC",
        "scripted, ticket or a model. By default, scripted where there is a script.",
    ),
    "persona": (str, [], "NAME", "The manner of a model customer."),
    "language": (str, [], "CODE", "The customer's, such as es or ja. Any but en and zh needs a model."),
    "judge": (str, [], "SPEC", "A model that rules on rubric items."),
    "reader": (str, [], "SPEC", "A model that reads what is said; by default the config file's, or rules."),
    "k": (int, ["-k", "--trials"], "N", "Trials of each scenario; 1 by default."),
    "only": (
        _MANY,
        [],
        "ID,ID",
        "Just these scenarios: ids, globs, tag:X, intent:X, split:X, risk:X, level:X.",
    ),
    "skip": (_MANY, [], "ID,ID", "Leave these scenarios out. It takes what --only takes."),
    "phrasings": (
        _MANY,
        ["--phrasing"],
        "NAME,NAME",
        "Play each of these, or all. By default each trial draws one; any draws from every language.",
    ),
    "draw": (int, [], "N", "Play this draw in every trial. By default each trial has its own."),
    "faults": (_MANY, ["--fault"], "TOOL=KIND[:EFFECT]", "Strike the first call of a tool."),
    "seed": (int, [], "N", "Decides the starting rows, the ids and the faults; 0 by default."),
    "sandbox": (str, [], "embedded|docker", "Where the services run; embedded by default."),
    "config": (Path, [], "FILE", "Named agents and models; statewitness.yaml by default."),
    "base_url": (str, [], "URL", "The server of models that are not named in the config file."),
    "agent_version": (str, [], "TEXT", "The version of an http:, a2a: or cmd: agent, to resume or certify."),
    "agent_image": (str, [], "IMAGE", "Run a cmd: agent in a container of this image."),
    "tools": (_MANY, [], "NAME,NAME", "Give the agent only these tools."),
    "distractors": (int, [], "N", "Add this many tools that lead nowhere."),
    "max_calls": (int, [], "N", "Replaces each scenario's cap on tool calls, by default 30."),
    "max_tokens": (int, [], "N", "Pause the run once its models have used this many tokens."),
    "max_cost": (float, [], "AMOUNT", "Pause the run once it has cost this much."),
    "timeout": (float, [], "SECONDS", "For an agent's trial, or one request to a model; 600 by default."),
    "concurrency": (int, [], "N", "How many trials are played at once; by default 4, or one a core."),
    "workers": (int, [], "N", "The most processes to play in; by default one a core."),
    "cluster": (str, [], "ADDRESS", "Play the trials on the workers of this Dask scheduler."),
    "out": (Path, [], "RUN", "The run folder; the same one resumes. By default runs/TIME."),
}


def shared(*names: str, but: tuple[str, ...] = ()) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command these options, or all. Those that the user sets arrive in its `**options`."""

    def extend(command: Callable[..., None]) -> Callable[..., None]:
        own = [p for p in inspect.signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]
        added = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=None,
                annotation=Annotated[kind | None, Option(*flags, metavar=metavar, help=text)],
            )
            for name, (kind, flags, metavar, text) in _OPTIONS.items()
            if (not names or name in names) and name not in but
        ]

        def call(**given: Any) -> None:
            require_text(given.values())
            kept = {parameter.name for parameter in own}
            command(**{name: value for name, value in given.items() if value is not None or name in kept})

        call.__name__, call.__doc__ = command.__name__, command.__doc__
        call.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *added]}
        call.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        return call

    return extend


def require_text(values: Iterable[object]) -> None:
    """Reject undecodable bytes, which Python keeps as lone surrogates and a record cannot store."""
    from statewitness_sandbox.errors import BadInput

    for value in values:
        if isinstance(value, list):
            require_text(value)
        elif isinstance(value, str) and re.search("[\udc80-\udcff]", value):
            raise BadInput(
                f"{value[:80]!a} is not text in this system's encoding, {sys.getfilesystemencoding()}. "
                "Write it in UTF-8, and set PYTHONUTF8=1."
            )
