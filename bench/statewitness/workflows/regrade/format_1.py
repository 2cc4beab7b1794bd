"""What a format-1 record shows of a changed scenario file, of which that format has only one hash."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile

from statewitness.core.history import Call, LateCommitEvent, Message, ScenarioEvent
from statewitness.core.record import Trial
from statewitness.core.storable import storable_text
from statewitness.customers.factory import rule_customer
from statewitness.models.requests import ModelRequests
from statewitness.scenario.faults import parse_fault
from statewitness.scenario.scenario import Scenario
from statewitness.trial.fault_schedule import FaultSchedule, ScheduledEvent
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.faults.registry import fault_kinds

KEEP_THE_ORIGINAL = "Leave the original where the run found it, and give a corrected copy as --suite"


def differences_from_record(scenario: Scenario, trial: Trial, run_faults: list[str]) -> Iterator[str]:
    """What the record itself shows of a scenario file that has changed."""
    if not trial.history:
        return
    if trial.customer in ("scripted", "ticket"):
        if not _customer_says_the_same(scenario, trial):
            yield "the customer changed"
    elif trial.customer != "recorded":
        yield f"the file changed, and format 1 does not say if the customer's part did. {KEEP_THE_ORIGINAL}"
    if not any(fault.swept for fault in trial.faults):
        yield from _differences_in_schedule(scenario, trial, run_faults)


def _customer_says_the_same(scenario: Scenario, trial: Trial) -> bool:
    try:
        customer = rule_customer(scenario, trial.customer, trial.phrasing)()
    except (BadInput, KeyError):  # it has no such customer or phrasing now
        return False
    messages = [event for event in trial.history if isinstance(event, Message)]
    expected = [Message(speaker="customer", text=storable_text(customer.open(ModelRequests(), None)))]
    while len(expected) < len(messages):
        # An agent's blank message is not recorded, though the customer answers it.
        heard = messages[len(expected)]
        if heard.speaker == "agent":
            expected.append(heard)
        turn = customer.reply(heard.text if heard.speaker == "agent" else "", ModelRequests())
        if turn.text:
            expected.append(Message(speaker="customer", text=storable_text(turn.text), acts=turn.acts))
        if turn.leaves or not turn.text:
            break
    return expected == messages


def _differences_in_schedule(scenario: Scenario, trial: Trial, run_faults: list[str]) -> Iterator[str]:
    """Today's faults and events, set off by the recorded calls, against those that were recorded."""
    rules = list(scenario.faults)
    for spec in run_faults:
        with suppress(BadInput):  # it was for another of the suite's domains
            rules.append(parse_fault(spec, scenario.domain))
    schedule = FaultSchedule(
        rules, scenario.events, f"{scenario.initial_state.seed}/{scenario.id}/{trial.trial}"
    )
    history = trial.history

    def happened(due: list[ScheduledEvent], steps: Iterable[int]) -> bool:
        nearby = list(
            takewhile(lambda step: isinstance(history[step], ScenarioEvent | LateCommitEvent), steps)
        )
        for event, fired_at in due:
            acts = {at: act for at in nearby if isinstance(act := history[at], ScenarioEvent)}
            same = [
                at for at, act in acts.items() if (act.tool, act.arguments) == (event.tool, event.arguments)
            ]
            if not same:
                return False
            fired_at += [at for at in same[:1] if acts[at].ok]
            explained.update(same)
        return True

    explained: set[int] = set()
    for step, call in enumerate(history):
        if not isinstance(call, Call) or not call.at:
            continue
        in_place = happened(schedule.events_before(call.tool), reversed(range(step)))
        armed = schedule.fault_for(call.tool, call.arguments)
        if armed and call.strike and call.strike.fault == armed.rule.fault:
            armed.steps.append(step)
        elif (
            armed
            and call.ok
            and fault_kinds()[armed.rule.fault.kind].could_fire(scenario.domain, True, call.result)
        ):
            yield "the faults changed"
        if call.ok or call.changes:
            in_place &= happened(schedule.events_after(call.tool), range(step + 1, len(history)))
        if not in_place:
            yield "the events changed"
    if any(isinstance(event, ScenarioEvent) and step not in explained for step, event in enumerate(history)):
        yield "the events changed"
    now, then = (
        [record.model_copy(update={"lacking": None}) for record in records]
        for records in (schedule.records(scenario.domain), trial.faults)
    )
    if now != then:
        yield "the faults or events changed"
