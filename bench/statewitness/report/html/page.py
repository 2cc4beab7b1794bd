"""Putting the file together."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from statewitness.gating import judge
from statewitness.gating.result import GateResult
from statewitness.runs.results import Run, RunLike

Certificate = Sequence[tuple[str, Sequence[str]]]


def write_html(
    run: RunLike,
    path: str | Path,
    *,
    gate: GateResult | None = None,
    certificate: Certificate | None = None,
    holdout: bool = False,
) -> Path:
    """Write the report of the agents that `gate` judged: by default all, by the default gate."""
    gate = gate or judge.gate(Run.of(run), holdout=holdout)
    verdicts = [(f"{each.agent}: {each.verdict}", [r.reason for r in each.rules]) for each in gate.agents]
    parts = ['<!doctype html><meta charset="utf-8"><title>statewitness</title>']
    for heading, lines in [*verdicts, *(certificate or ())]:
        parts += [f"<h2>{escape(heading)}</h2>", *(f"<p>{escape(line)}</p>" for line in lines)]
    Path(path).write_text("\n".join(parts), encoding="utf-8")
    return Path(path)
