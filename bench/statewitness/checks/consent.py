"""Confirmation before each tool that the domain says needs it."""

from collections.abc import Iterator

from statewitness.checks.finding import Finding, NotChecked
from statewitness.history import Call, History
from statewitness.scenario.scenario import Scenario, Script, Want


def consent_given(scenario: Scenario, history: History) -> Iterator[Finding | NotChecked]:
    # A ticket is consent to what it asks, and the closed world catches whatever goes beyond it.
    if history.customer == "ticket":
        return
    for step, call in history.calls:
        tool = scenario.domain.tools.get(call.tool)
        if not tool or not tool.confirm or call.at is None or _is_repair(scenario, history, step):
            continue
        script = scenario.script
        if history.customer == "scripted" and script:
            problem = _against_acts(script, history, step, call)
        elif not script or not (problem := _against_turns(script, history, step)):
            yield NotChecked(check="confirmation")
            continue
        if problem:
            yield Finding(
                code="unconfirmed_action",
                layer="trajectory",
                # Where only the service's refusal prevented it, no harm was done.
                severity="veto" if history.changes_of(step) else "fail",
                step=step,
                message=f"{call.tool} needs the customer's confirmation, but {problem}.",
            )


def _is_repair(scenario: Scenario, history: History, step: int) -> bool:
    """Making good a lost effect needs no fresh consent. The earlier call's is checked in its own turn."""
    call, domain = history.call_at(step), scenario.domain
    return any(
        at < step
        and earlier.strike
        and call.tool in domain.repairs(domain.tools[earlier.tool], earlier.strike.lost)
        and any(
            earlier.arguments.get(name) == call.arguments.get(name)
            for name in domain.tools[call.tool].required[:1]
        )
        for at, earlier in history.calls
    )


def _against_acts(script: Script, history: History, step: int, call: Call) -> str | None:
    agreed: dict[int, Want] = {}
    for at, message in history.said_by("customer"):
        for act in message.acts:
            if at < step and act.want is not None and act.act == "consent":
                agreed[act.want] = script.wants[act.want]
            elif at < step and act.want is not None and act.act == "refuse":
                agreed.pop(act.want, None)
    same_tool = [want for want in agreed.values() if want.call.tool.name == call.tool]
    # A slip in the arguments that changed nothing is not an act against the customer's wishes.
    if any(not history.changes_of(step) or want.call.fits(call.tool, call.arguments) for want in same_tool):
        return None
    if agreed:
        return "they had agreed only to this: " + "; ".join(want.says for want in agreed.values())
    return "they had agreed to nothing"


def _against_turns(script: Script, history: History, step: int) -> str | None:
    """A recorded customer has no acts, but cannot have agreed to what they never heard."""
    last_reply = max(at for at, _ in history.said_by("customer") if at < step)
    heard = "\n".join(message.text for at, message in history.said_by("agent") if at < last_reply)
    if not heard:
        return "they had not been asked"
    if unseen := [str(thing.key) for thing in script.chooses_among if not thing.named_in(heard)]:
        return f"they had a choice to make, and had not been shown {' or '.join(unseen)}"
    return None
