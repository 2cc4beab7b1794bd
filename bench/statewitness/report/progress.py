"""Showing progress on standard error: a live display on a terminal, and elsewhere a logged line at times."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from statewitness.analysis.wording import number, several
from statewitness.core.progress import Meter, Stage, watched
from statewitness_sandbox.errors import BadInput

log = logging.getLogger("statewitness.progress")

INTERVAL_VARIABLE = "STATEWITNESS_PROGRESS_SECONDS"
# The wait between lines is a tenth of the time so far, within these bounds, so a night's log stays short.
_SHORTEST_WAIT, _LONGEST_WAIT = 10, 60

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def shows_progress(workflow: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Log the workflow's progress, if logging lets INFO through and nothing shows it already."""

    @wraps(workflow)
    def shown(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        if watched.get() or not log.isEnabledFor(logging.INFO):
            return workflow(*arguments, **options)
        with _logged_lines():
            return workflow(*arguments, **options)

    return shown


@contextmanager
def progress_bar() -> Iterator[None]:
    """For a command. Where standard error is not a terminal, it logs lines instead."""
    # What an agent prints passes through this console, where a stray [/tag] would raise in the agent.
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    is_live = sys.stderr.isatty() and console.is_terminal and not console.is_dumb_terminal
    with _live_display(console) if is_live else _logged_lines():
        yield


@contextmanager
def _watching() -> Iterator[Meter]:
    token = watched.set(meter := Meter())
    try:
        yield meter
    finally:
        watched.reset(token)


@contextmanager
def _live_display(console: Console) -> Iterator[None]:
    def render() -> Group:
        stage = meter.stage
        bar = ProgressBar(max(stage.total, stage.done) or None, stage.done, width=60)
        return Group(*map(Text, filter(None, _sentences(meter))), bar)

    terminal = sys.stderr
    with (
        _watching() as meter,
        Live(console=console, get_renderable=render, transient=True),
        ExitStack() as undo,
    ):
        # Log lines must pass through the display too, or it would draw over them.
        for handler in logging.getLogger("statewitness").handlers:
            if isinstance(handler, logging.StreamHandler) and handler.stream is terminal:
                handler.setStream(sys.stderr)
                undo.callback(handler.setStream, terminal)
        yield


@contextmanager
def _logged_lines() -> Iterator[None]:
    fixed, ended = _fixed_interval(), threading.Event()

    def report() -> None:
        while not ended.wait(fixed or min(max(_elapsed(meter) / 10, _SHORTEST_WAIT), _LONGEST_WAIT)):
            log.info("%s", " ".join(filter(None, _sentences(meter))))

    with _watching() as meter, ExitStack() as stack:
        if fixed != 0:
            (thread := threading.Thread(target=report, daemon=True)).start()
            stack.callback(thread.join)
            stack.callback(ended.set)
        yield


def _fixed_interval() -> float | None:
    if not (text := os.environ.get(INTERVAL_VARIABLE, "").strip()):
        return None
    try:
        if 0 <= float(text) <= threading.TIMEOUT_MAX:
            return float(text)
    except ValueError:
        pass
    raise BadInput(f"{INTERVAL_VARIABLE} is the seconds between lines, or 0 for none, not {text!r}.")


def _elapsed(meter: Meter) -> float:
    return time.monotonic() - meter.started


def _sentences(meter: Meter) -> list[str]:
    stage, start = meter.stage, f"[{_duration(_elapsed(meter))}]"
    if not stage.unit:
        return [f"{start} {stage.name}."]
    position = f"{stage.done:,} of {several(max(stage.total, stage.done), stage.unit)}"
    return [f"{start} {stage.name}: {position}, {_time_left(stage)}.", _verdicts(stage), _spending(stage)]


def _time_left(stage: Stage) -> str:
    then = f", then {stage.then}" if stage.then else ""
    if stage.done >= stage.total:
        return f"planning {stage.then}" if stage.then else "finishing"
    if (seconds := stage.seconds_left) is None:
        return "time left not known yet"
    return f"about {_duration(max(seconds, 1))} left{then}"


def _verdicts(stage: Stage) -> str:
    if not (counts := stage.verdicts):
        return ""
    return (
        f"{counts.passed:,} passed, {counts.failed:,} failed, {counts.vetoed:,} with a veto, "
        f"{counts.errors:,} errored."
    )


def _spending(stage: Stage) -> str:
    spent = stage.spent()
    unseen = "The agent's own spend is unknown." if stage.has_unseen_spending else ""
    if not spent.requests:
        return unseen
    tokens = "an unknown number of tokens" if spent.tokens is None else several(spent.tokens, "token")
    cost = "cost unknown" if spent.cost is None else f"at a cost of {number(spent.cost)}"
    return f"Spent {tokens}, {cost}. {unseen}".rstrip()


def _duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours}h{minutes:02}m"
    return f"{minutes}m{seconds:02}s" if minutes else f"{seconds}s"
