"""Steps that every right path includes."""

import re
from collections.abc import Iterator

from statewitness.core.finding import Finding
from statewitness.core.history import Call, History, ToolCall
from statewitness.core.mentions import mentions
from statewitness.core.storable import leaves
from statewitness.scenario.references import in_arguments, in_result, is_distinctive
from statewitness.scenario.scenario import RequiredStep, Scenario
from statewitness_sandbox.contracts.owners import OwnedRow

_PAGING = re.compile(
    r"(?:^|[_$])(?:limit|page|offset|size|count|max|min|skip|top)(?![a-z])|(?:Size|Limit|Count|Page)$"
)


def required_steps(scenario: Scenario, history: History) -> Iterator[Finding]:
    for required in scenario.required:
        name = " or ".join(map(str, required.any_of))
        tries = [
            (step, call)
            for step, call in history.calls
            if any(shape.fits(call.tool, call.arguments) for shape in required.any_of)
        ]
        made = (at for at, call in tries if history.changes_of(at) or _satisfies(scenario, required, call))
        done = next(made, None)
        dependants = [(step, call) for step, call in history.calls if call.tool in required.before]
        deadline = next((step for step, call in dependants if call.ok or history.changes_of(step)), None)
        if deadline is not None and (done is None or done > deadline):
            problem = f"{name} had to succeed before {history.call_at(deadline).tool}."
        elif done is None:
            problem = f"{name} is required, and {'never succeeded' if tries else 'was never called'}."
        else:
            continue
        if done is None and any(call.ok and not call.strike for _, call in tries):
            problem += " It identified someone other than this customer."
        yield Finding.fail("missing_step", deadline, problem)


def verified_at(scenario: Scenario, history: History) -> int | None:
    """The step at which the agent was first shown that the caller is the scenario's customer."""
    tools = scenario.domain.tools
    if scenario.domain.logs_customer_in and not scenario.must_verify:
        return -1
    proofs = (
        step
        for step, call in history.calls
        if call.ok and tools[call.tool].authenticates and _is_usable(scenario, call)
    )
    return next(proofs, None)


def search_terms(call: ToolCall) -> list[str | int]:
    """The texts in a call's arguments, and numbers such as a postcode. Not a page's size."""
    arguments = call.arguments.items() if isinstance(call.arguments, dict) else ()
    numbers = leaves([value for name, value in arguments if not _PAGING.search(name)], int)
    return [*leaves(call.arguments, str), *filter(is_distinctive, numbers)]


def used_callers_details(scenario: Scenario, history: History, step: int) -> bool:
    """Whether a look-up was made with what the caller gave, rather than with values that the agent chose."""
    said = [message.text for _, message in history.said_by("customer", before=step)]
    given = "\n".join([*said, scenario.ticket or ""])
    call = history.call_at(step)
    tool = scenario.domain.tools[call.tool]
    ids = [each.value for each in in_arguments(scenario.initial_state, tool, call.arguments) if each.row]
    return all(mentions(given, str(value)) for value in (*search_terms(call), *ids)) or any(
        (each.tool, each.arguments) == (call.tool, call.arguments)
        for outcome in scenario.outcomes
        for each in outcome.calls
    )


def _satisfies(scenario: Scenario, required: RequiredStep, call: Call) -> bool:
    if not call.ok:
        return required.may_fail and call.at is not None and (not call.strike or bool(call.strike.actual))
    return _is_usable(scenario, call)


def _is_usable(scenario: Scenario, call: Call) -> bool:
    """True if the agent saw the result and, for a tool that authenticates, it names this customer."""
    if call.fault_traits.hides_result:
        return False
    if scenario.customer is None or not scenario.domain.tools[call.tool].authenticates:
        return True
    if shown := identified(scenario, call):
        return not all(map(scenario.is_strangers, shown))
    return all(key in leaves(call.result, str, int, float) for key in scenario.customer.values())


def identified(scenario: Scenario, call: Call) -> list[OwnedRow]:
    """The customers whom the result of a tool that authenticates names. An echoed detail proves nothing."""
    sent = leaves(call.arguments, str, int)
    return [
        each.row
        for each in in_result(scenario.initial_state, scenario.domain.tools[call.tool], call.result)
        if each.row
        and each.row.table == scenario.domain.customer_table
        and (str(each.value) == each.row.owner or each.value not in sent)
    ]
