"""A reader's result on labelled conversations."""

from collections import Counter
from collections.abc import Iterator

from rich.console import RenderableType

from statewitness.analysis.readers import measured
from statewitness.analysis.wording import several, spending
from statewitness.core.examination import MOST_FALSE_ALARMS, MOST_MISSES, CaseResult, ExaminationResult
from statewitness.core.options import RULES
from statewitness.report.terminal import STYLES, plain
from statewitness.report.wording import table


def examination_lines(result: ExaminationResult) -> Iterator[RenderableType]:
    for case in result.cases:
        if case.is_miss or case.is_false_alarm:
            yield from _case_lines(case)
    counts = Counter((case.truth, case.outcome) for case in result.cases)
    outcomes = list(dict.fromkeys(["pass", "fail", "customer_error", *(outcome for _, outcome in counts)]))
    rows = [[truth, *(counts[truth, outcome] for outcome in outcomes)] for truth in ("wrong", "right")]
    yield table(["label", *outcomes], rows, no_wrap=True)
    yield plain(f"{'The rules' if result.reader == RULES else result.reader}: {measured(result)}.")
    if result.unplayed:
        why = "it could no longer qualify" if result.qualified is False else "the steps are cut short"
        yield plain(f"Not played, as {why}: {several(result.unplayed, 'case')}.")
    if result.usage:
        yield plain(f"Taken on {result.taken:%Y-%m-%d at %H:%M} UTC, with {spending(result.usage)}.")
    if result.folder:
        yield plain(f"To see a case: statewitness show {result.folder / 'ID'} SCENARIO")
    if result.qualified is not None:
        bar = f"at most {MOST_MISSES} miss and {MOST_FALSE_ALARMS} false alarm"
        if result.qualified:
            yield plain(f"Qualified, with {bar}.", STYLES["pass"])
        else:
            yield plain(f"Not qualified: a reader may have {bar}. Runs will not rely on it.", STYLES["fail"])


def _case_lines(case: CaseResult) -> Iterator[RenderableType]:
    label = f" ({case.label})" if case.label else ""
    yield plain("miss" if case.is_miss else "false alarm", STYLES["fail"]) + plain(
        f" {case.id} {case.scenario}: {case.outcome}{label}"
    )
    yield from (plain(f"  {' '.join(reason.split())}", "dim") for reason in case.reasons)
