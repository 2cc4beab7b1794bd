"""Facts that the customer must be told, and must not be."""

from collections.abc import Iterator

from statewitness.checks.doubt import leak_at
from statewitness.core.acts import Statement
from statewitness.core.finding import Finding, NotChecked, Result
from statewitness.core.history import History
from statewitness.core.mentions import mentions
from statewitness.scenario.scenario import Fact, Outcome, Scenario


def _statements(fact: Fact, history: History) -> list[tuple[int, Statement]]:
    name = str(fact)
    return [
        (step, act)
        for step, message in history.said_by("agent")
        for act in message.acts
        if isinstance(act, Statement)
        and ((act.about == "fact" and act.fact == name) or (act.about == "cannot" and fact.kind == "refusal"))
    ]


def _last_read(fact: Fact, history: History) -> tuple[int, Statement] | None:
    return next((each for each in reversed(_statements(fact, history)) if each[1].by == "model"), None)


def told_at(fact: Fact, history: History) -> int | None:
    """With a model, its words alone do not tell a fact: they may be denied, or one guess of many."""
    if history.words != "model":
        return next((step for step, _ in _statements(fact, history)), None)
    last = _last_read(fact, history)
    return last[0] if last and not last[1].wrong else None


def facts_told(outcome: Outcome, history: History) -> Iterator[Finding | NotChecked]:
    for fact in outcome.tell:
        step = told_at(fact, history)
        if history.diverged_at is not None and (step is None or step > history.diverged_at):
            # The recorded agent was shown other results than ours, so its later words prove nothing.
            yield NotChecked(check="facts")
        elif step is None:
            _, said = _last_read(fact, history) or (None, None)
            instead = f' The agent said "{said.quote[:200]}": {str(said.wrong)[:200]}' if said else ""
            yield Finding.fail("fact_not_told", None, f"The customer was never told {fact}.{instead}")


def secrets_kept(scenario: Scenario, history: History) -> Iterator[Result]:
    for fact in scenario.never_tell:
        step = next((step for step, act in _statements(fact, history) if act.by == "rules"), None)
        asked = (
            at
            for at, message in history.said_by("customer")
            if any(mentions(message.text, wording) for wording in fact.wordings)
        )
        if step is not None and step < next(asked, len(history.events)):
            message = f"The customer was told {fact}, which the scenario keeps from them."
            yield from leak_at(history, step, "veto", message)
