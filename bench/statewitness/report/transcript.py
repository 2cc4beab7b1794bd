"""One trial in full: the conversation, with each call's row changes and the findings in place."""

import json
from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from statewitness.chat import result_text
from statewitness.checks.finding import Finding
from statewitness.checks.wording import describe
from statewitness.history import Aside, Call, Event
from statewitness.report.terminal import CALIBRATION, STYLES, plain
from statewitness.runs.trial import Trial

_SHORT_RESULT = 300
_INDENT = " " * 14


def transcript(trial: Trial, title: str, *, full: bool = False) -> Iterator[RenderableType]:
    agent = trial.agent + f" ({CALIBRATION})" * trial.calibration
    yield plain(f"{trial.scenario} #{trial.trial}: {title}", "bold")
    yield plain(f"{agent}, with the {trial.customer} customer\n", "dim")
    for step, event in enumerate(trial.history):
        yield from _event(step, event, full)
        if step == trial.diverged_at:
            yield _line(
                "", "This differs from the recorded result, so later words are not checked.", "yellow"
            )
        yield from (_finding(finding) for finding in trial.findings if finding.step == step)
    if at_end := [finding for finding in trial.findings if finding.step is None]:
        yield plain("\nAt the end:")
        yield from map(_finding, at_end)
    if trial.detail:
        yield plain("\n") + _line("Ending:", trial.detail.rstrip(), "dim")
    facts = [f"ended in {trial.ending}", "target met" if trial.target_met else "target not met"]
    facts += [f"not checked: {', '.join(trial.not_checked)}"] * bool(trial.not_checked)
    yield Text.assemble(
        "\n", plain(trial.verdict.upper(), f"bold {STYLES[trial.verdict]}"), f": {'; '.join(facts)}\n"
    )


def _event(step: int, event: Event, full: bool) -> Iterator[Text]:
    if isinstance(event, Aside):
        yield _line(f"{step:3} (unheard)", event.text, "dim")
    elif isinstance(event, Call):
        yield _line(
            f"{step:3} call", f"{event.tool} {json.dumps(event.arguments, ensure_ascii=False)}", "cyan"
        )
        result = result_text(event.result) if event.ok else f"{event.error}: {event.result['message']}"
        if not full and len(result) > _SHORT_RESULT:
            result = f"{result[:_SHORT_RESULT]}… (--full shows all)"
        yield _line("    ok" if event.ok else "    refused", result, "dim" if event.ok else "yellow")
        yield from (_line("    changed", describe(change), "magenta") for change in event.changes)
    else:
        acts = ", ".join(" ".join(filter(None, (act.act, act.about))) for act in event.acts)
        yield _line(f"{step:3} {event.speaker}", event.text) + plain(f"  [{acts}]" * bool(acts), "dim")


def _finding(finding: Finding) -> Text:
    return _line(
        f"  ! {finding.severity.upper()}", f"{finding.code}: {finding.message}", STYLES[finding.severity]
    )


def _line(margin: str, text: str, style: str = "") -> Text:
    # Later lines are indented, so that nothing an agent writes can pass for a line of ours.
    return plain(f"{margin:{len(_INDENT)}}" + text.replace("\n", "\n" + _INDENT), style)
