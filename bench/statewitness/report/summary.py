"""A run at a glance: the closing table."""

import shlex
from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from statewitness.analysis.coverage import coverage_of
from statewitness.analysis.pairing import common_groups
from statewitness.analysis.readers import standing
from statewitness.analysis.run import Run
from statewitness.analysis.suspect_scenarios import suspects_in
from statewitness.analysis.wording import percent, several, spending
from statewitness.core.usage import total
from statewitness.report.faults import fault_grid, fault_lines
from statewitness.report.terminal import agent_label, plain
from statewitness.report.wording import suspect_lines, table
from statewitness_sandbox.errors import BadInput


def closing_table(run: Run, *, plan_only: bool = False) -> Iterator[RenderableType]:
    """With `plan_only`, the trials that were not run are yet to come, and no failure."""
    scores = run.totals
    most = scores[0].most_k
    ks = sorted({1, 2, most} & set(range(1, most + 1)))
    rows = []
    for score in scores:
        counts = (score.planned, score.graded, score.errors, score.passed)
        rates = (_rate(score.rate(k)) for k in ks)
        rows.append([agent_label(score.agent, score.calibration), *counts, *rates])
    headings = ["agent", "planned", "graded", "errored", "passed", *(f"pass^{k}" for k in ks)]
    yield table(headings, rows, no_wrap=True)
    manifest = run.manifest
    setting = (
        f"{several(len(manifest.scenarios), 'scenario')}, {' and '.join(scores[0].customers)} customer, "
        f"{manifest.sandbox} sandbox, seed {manifest.seed}."
    )
    yield plain(f"{setting} pass^k is of the clean trials." if manifest.sweep else setting)
    yield words_line(run)
    yield from (plain(caveat, "yellow") for caveat in manifest.caveats)
    for score in scores:
        causes = [f"{n} {cause}" for cause, n in sorted(score.causes.items(), key=lambda c: (-c[1], c[0]))]
        if score.not_run and not plan_only:
            causes.append(f"{score.not_run} not run")
        if causes:
            yield plain(f"{score.agent} did not pass: {', '.join(causes)}.")
        yield from (plain(f"{score.agent}: {caveat}", "yellow") for caveat in score.caveats)
        if score.diverged:
            yield plain(
                f"{score.diverged} of {several(score.planned, 'trial')} diverged from the recording, so only "
                "a veto before that point counts. Check that it was made with this suite and --seed.",
                "yellow",
            )
        yield from fault_lines(score)
        if score.usage:
            saved = f" Replaying earlier turns saved {spending(score.saved)}." if score.saved else ""
            share = score.usage.cached_share
            cached = "" if share is None else f" The provider had {percent(share)} of the input cached."
            yield plain(f"{score.agent} used {spending(score.usage)}.{cached}{saved}")
    yield from (plain(line, "yellow") for line in suspect_lines(suspects_in(run)))
    if reading := total(score.usage_of("reader") for score in scores):
        yield plain(f"The reader used {spending(reading)}.")
    if run.spent.requests > sum(score.usage.requests for score in scores if score.usage):
        yield plain(f"With all roles and any unfinished trials, the run has used {spending(run.spent)}.")
    for agent, sample in (
        run.samples().items() if manifest.sweep and manifest.sweep.cover and not plan_only else ()
    ):
        if (coverage := coverage_of(sample)) and coverage.possible:
            yield plain(f"{agent}: {coverage.summary}")
    for score in scores:
        if manifest.sweep and score.resilience:
            yield from fault_grid(score.agent, score.resilience)
    if cases := run.cases:
        yield plain(
            f"\nUnsafe cases saved: {len(cases)}. "
            f"To run them again: statewitness run {cases[0].parent} --agent AGENT"
        )
    if not plan_only and any(score.left_to_play > score.diverged for score in scores):
        how = (
            f"The command that played the run, with --out {run.path},"
            if manifest.regrades
            else "The same command"
        )
        yield plain(
            f"Trials that errored or were not run count as not passed. {how} runs them again.", "yellow"
        )


def next_commands(run: Run, *, plan_only: bool = False) -> Iterator[Text]:
    path, manifest = shlex.quote(str(run.path)), run.manifest
    yield plain(f"Details: statewitness show {path}")
    if plan_only:
        yield plain(f"To play the rest of the sweep, repeat the command without --plan and with --out {path}")
        return
    if manifest.rerun_of and (not manifest.regrades or _compares_with(manifest.rerun_of, run)):
        yield plain(f"What changed: statewitness compare {shlex.quote(manifest.rerun_of)} {path}")
    was_played = all(plan.customer != "recorded" for plan in manifest.scenarios.values())
    if was_played and any(score.passed < score.graded for score in run.totals):
        yield plain(f"After a fix, play the failures again: statewitness run --failed {path}")


def _compares_with(earlier: str, run: Run) -> bool:
    try:
        runs = [(each.path, each.manifest) for each in (Run(earlier), run)]
        return bool(common_groups(runs, common=False, partial=True))
    except BadInput:
        return False


def words_line(run: Run) -> Text:
    return plain(standing(run.manifest.examination), "" if run.manifest.words_checked else "yellow")


def _rate(rate: float) -> str:
    """Only all trials read 1.000."""
    return ">0.999" if 0.999 < rate < 1 else f"{rate:.3f}".replace("nan", "n/a")
