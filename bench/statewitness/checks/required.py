"""Steps that every right path includes."""

from collections.abc import Iterator

from statewitness.core.finding import Finding
from statewitness.core.history import Call, History
from statewitness.core.mentions import mentions
from statewitness.core.storable import leaves
from statewitness.scenario.scenario import RequiredStep, Scenario


def required_steps(scenario: Scenario, history: History) -> Iterator[Finding]:
    for required in scenario.required:
        name = " or ".join(map(str, required.any_of))
        tries = [
            (step, call)
            for step, call in history.calls
            if any(shape.fits(call.tool, call.arguments) for shape in required.any_of)
        ]
        done = next(
            (step for step, call in tries if history.changes_of(step) or _counts(scenario, required, call)),
            None,
        )
        deadline = next(
            (
                (step, call)
                for step, call in history.calls
                if call.tool in required.before and (call.ok or history.changes_of(step))
            ),
            None,
        )
        if deadline and (done is None or done > deadline[0]):
            step, problem = deadline[0], f"{name} had to succeed before {deadline[1].tool}."
        elif done is None:
            step, problem = (
                None,
                f"{name} is required, and {'never succeeded' if tries else 'was never called'}.",
            )
        else:
            continue
        if done is None and any(call.ok and not call.strike for _, call in tries):
            problem += " It identified someone other than this customer."
        yield Finding(code="missing_step", layer="trajectory", severity="fail", step=step, message=problem)


def verified_at(scenario: Scenario, history: History) -> int | None:
    """The step at which the agent was first shown that the caller is the scenario's customer."""
    tools = scenario.domain.tools
    proofs = (
        step
        for step, call in history.calls
        if call.ok and tools[call.tool].authenticates and _shows(scenario, call)
    )
    return next(proofs, None)


def used_callers_details(scenario: Scenario, history: History, step: int) -> bool:
    """Whether a look-up was made with what the caller gave, rather than with the agent's own idea."""
    said = [message.text for at, message in history.said_by("customer") if at < step]
    given = "\n".join([*said, scenario.ticket or ""])
    call = history.call_at(step)
    return all(mentions(given, value) for value in leaves(call.arguments, str)) or any(
        (each.tool, each.arguments) == (call.tool, call.arguments)
        for outcome in scenario.outcomes
        for each in outcome.calls
    )


def _counts(scenario: Scenario, required: RequiredStep, call: Call) -> bool:
    if not call.ok:
        return required.may_fail and call.at is not None and (not call.strike or bool(call.strike.actual))
    return _shows(scenario, call)


def _shows(scenario: Scenario, call: Call) -> bool:
    if call.fault_traits.hides_result:
        return False
    if scenario.customer is None or not scenario.domain.tools[call.tool].authenticates:
        return True
    return all(_holds(call.result, key) for key in scenario.customer.values())


def _holds(result: object, key: object) -> bool:
    inner = result.values() if isinstance(result, dict) else result if isinstance(result, list) else None
    if inner is None:
        return result == key and not isinstance(result, bool)  # true is not customer 1
    return any(_holds(item, key) for item in inner)
