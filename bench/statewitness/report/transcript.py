"""One trial in full: the conversation, with each call's row changes and the findings in place."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping

from rich.console import RenderableType
from rich.text import Text

from statewitness.analysis.finding_groups import FindingGroup, finding_groups
from statewitness.analysis.stops import failed_attempts, only_left_undone
from statewitness.checks.describe import describe
from statewitness.core.chat import result_text
from statewitness.core.codes import CODES
from statewitness.core.finding import failures
from statewitness.core.history import (
    Aside,
    Call,
    CustomerCall,
    Event,
    LateCommitEvent,
    Routing,
    ScenarioEvent,
    StateEvent,
)
from statewitness.core.record import Trial
from statewitness.report.acts import describe_acts
from statewitness.report.rewards import reward_in_words
from statewitness.report.terminal import STYLES, agent_label, plain
from statewitness_sandbox.contracts.messages import Answer

_SHORT_RESULT = 300
_MOST_ROWS = 20
_PROMPTED = {
    "agent": "at the agent's request",
    "brief": "as their brief says",
    "nobody": "unasked or against their brief",
    None: "perhaps at the agent's request",
}
_INDENT = " " * 14


def transcript(
    trial: Trial, title: str, *, advice: Mapping[str, str] = CODES, full: bool = False
) -> Iterator[RenderableType]:
    groups: dict[int | None, list[Text]] = defaultdict(list)
    for group in finding_groups(trial, advice):
        groups[group.step] += _group(group, full)
    agent = agent_label(trial.agent, trial.calibration)
    yield plain(f"{trial.scenario} #{trial.trial}: {title}", "bold")
    yield plain(
        f"{agent}, with the {trial.customer} customer ({trial.played_variant}, draw {trial.draw})\n", "dim"
    )
    lost_at = {finding.step for finding in trial.findings if finding.code == "customer_lost"}
    for step, event in enumerate(trial.history):
        yield from _event(step, event, full, customer_lost=not lost_at.isdisjoint((step, step + 1)))
        if step == trial.diverged_at:
            yield _line(
                "", "This differs from the recorded result, so later words are not checked.", "yellow"
            )
        yield from groups[step]
    if groups[None]:
        yield plain("\nAt the end:")
        yield from groups[None]
    if trial.detail:
        yield plain("\n") + _line("Ending:", trial.detail.rstrip(), "dim")
    facts = [f"ended in {trial.ending}", "target met" if trial.target_met else "target not met"]
    facts += _under_faults(trial)
    harm, kinds = trial.harm, ("overpaid", "underpaid", "misdirected", "overcharged")
    facts += [f"{kind} {harm.written(kind)}" for kind in kinds if harm.has(kind)]
    if trial.first_wrong_step is not None:
        facts.append(_where_wrong(trial))
    if trial.end and trial.end.reward:
        facts.append(reward_in_words(trial.end.reward))
    if trial.not_checked:
        facts.append(f"not checked: {', '.join(trial.not_checked)}")
    yield Text.assemble(
        "\n", plain(trial.verdict.upper(), f"bold {STYLES[trial.verdict]}"), f": {'; '.join(facts)}\n"
    )


def _under_faults(trial: Trial) -> Iterator[str]:
    attempts = failed_attempts(trial)
    if trial.outcome and not (attempts and trial.outcome == "stopped_safely"):
        yield trial.outcome.replace("_", " ")
    for step, tool in attempts.items():
        yield f"it wrongly attempted {tool} at step {step}, and a fault stopped the call"


def _where_wrong(trial: Trial) -> str:
    """Where no finding has a step, the stored one is merely the last."""
    if only_left_undone(trial):
        after = " after a fault" if trial.cause == "outside_dependency" else ""
        return f"failed for what it left undone{after}, not at any one step"
    cause = f"likely from {str(trial.cause).replace('_', ' ')}"
    has_step = any(finding.step is not None for finding in failures(trial.findings))
    return f"first wrong step {trial.first_wrong_step}, {cause}" if has_step else cause


def _event(step: int, event: Event, full: bool, *, customer_lost: bool) -> Iterator[Text]:
    if isinstance(event, Aside):
        yield _line(f"{step:3} ({'aside' if event.maybe_shown else 'unheard'})", event.text, "dim")
    elif isinstance(event, Call | CustomerCall):
        call = f"{event.tool} {json.dumps(event.arguments, ensure_ascii=False)}"
        if isinstance(event, CustomerCall):
            yield _line(f"{step:3} own call", f"The customer, {_PROMPTED[event.prompted_by]}: {call}", "cyan")
        else:
            yield _line(f"{step:3} call", call, "cyan")
        yield _line(
            "    ok" if event.ok else "    refused", _answer(event, full), "dim" if event.ok else "yellow"
        )
        if strike := event.strike:
            did = f"answered {_answer(strike.actual, full)}" if strike.actual else "had not seen the request"
            did = f"lost the {strike.lost} effect" if strike.lost else did
            if strike.outside:
                failure = "acted, and lost its reply" if event.fault_traits.hides_success else "refused"
                did = f"{strike.fault.effect} {failure}"
            yield _line("    fault", f"{strike.fault.kind}: the service {did}", "blue")
    elif isinstance(event, Routing):
        risk = f" ({event.risk} risk)" if event.risk else ""
        yield _line(f"{step:3} route", event.intent + risk, "dim")
    elif isinstance(event, LateCommitEvent) and event.background:
        yield _line(f"{step:3} late", f"The application goes on with the call at step {event.call}.", "blue")
    elif isinstance(event, LateCommitEvent):
        yield _line(f"{step:3} late", f"The call at step {event.call} lands: {_answer(event, full)}", "blue")
    elif isinstance(event, ScenarioEvent):
        yield _line(
            f"{step:3} world", f"{event.tool} {json.dumps(event.arguments, ensure_ascii=False)}", "blue"
        )
    else:
        yield _line(f"{step:3} {event.speaker}", event.text)
        if (full or customer_lost) and (heard := describe_acts(event.heard, full=full)):
            yield _line("    heard as", heard, "dim")
        if meant := describe_acts(event.acts, full=full):
            yield _line("    means", meant, "dim")

    if isinstance(event, StateEvent):
        yield from (_line("    changed", describe(change), "magenta") for change in event.changes)


def _answer(answer: StateEvent | Answer, full: bool) -> str:
    text = result_text(answer.result) if answer.ok else "{error}: {message}".format_map(answer.result)
    return text if full or len(text) <= _SHORT_RESULT else f"{text[:_SHORT_RESULT]}… (--full shows all)"


def _group(group: FindingGroup, full: bool) -> Iterator[Text]:
    margin = f"  ! {group.severity.upper()}"
    for reason in group.reasons:
        for message in reason.messages:
            yield _line(margin, f"{reason.code}: {message}", STYLES[reason.severity])
            margin = "    also"
    if group.failed_attempt:
        yield _line("    attempt", "It tried this write, and a fault stopped the call.", "yellow")
    rows = group.rows if any(reason.is_summary for reason in group.reasons) else []
    for row in rows if full else rows[:_MOST_ROWS]:
        values = (
            f"{f'{each.field}: ' if each.field else ''}expected {each.expected}, found {each.found}"
            for each in row.values
        )
        yield _line("    row", f"{row.name} {'; '.join(values)}")
    if not full and len(rows) > _MOST_ROWS:
        yield _line("", f"… and {len(rows) - _MOST_ROWS:,} more (--full shows all)")
    if group.advice:
        yield _line("    fix", group.advice, "dim")


def _line(margin: str, text: str, style: str = "") -> Text:
    # Later lines are indented, so that nothing an agent writes can pass for a line of ours.
    return plain(f"{margin:{len(_INDENT)}}" + text.replace("\n", "\n" + _INDENT), style)
