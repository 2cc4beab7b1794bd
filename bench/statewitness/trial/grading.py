"""From a history to the graded part of its record. A live trial and a stored one both go through here."""

import traceback
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from statewitness.checks.domain_checks import run_domain_checks
from statewitness.checks.judge.items import items_for
from statewitness.checks.judge.judge import Judge, Opinion, opinion_of
from statewitness.checks.verdict import Grade, grade_history
from statewitness.core.history import Ending, History
from statewitness.core.masking import mask
from statewitness.core.record import ConversationEnd, Reading, Ruling
from statewitness.core.storable import storable_text
from statewitness.language.model_reader import ModelReader
from statewitness.language.review import Reviewed, review
from statewitness.models.requests import ModelRequests
from statewitness.scenario.scenario import Scenario
from statewitness.trial.divergence import before_divergence, unchecked_words

CHECK_FAILED = "A check failed."


def grade(
    scenario: Scenario,
    history: History,
    model_judge: Judge | None,
    requests: ModelRequests,
    known: Sequence[Ruling] = (),
    reader: ModelReader | None = None,
    reading: Reading | None = None,
) -> dict[str, Any]:
    """Fields of a `Trial`. The `known` rulings, and a `reading` that fits, are reused. Never raises."""
    if history.started_at:
        scenario = scenario.starting_at(history.started_at)
    if history.detail:  # before a finding quotes the start of it
        history = replace(history, detail=mask(history.detail))
    end = ConversationEnd(**{name: getattr(history, name) for name in ConversationEnd.model_fields})
    events, faults, history = history.events, list(history.faults), before_divergence(scenario, history)
    ending, detail, opinion, read = history.ending, history.detail, Opinion([], []), Reviewed(history)
    try:
        statements = [item.statement for item in items_for(scenario, history)]
        read = review(scenario, history, reader, requests, reading, statements)
        history = read.history
        opinion = opinion_of(model_judge, scenario, history, requests, known, read.rulings)
        found, crash = run_domain_checks(scenario, history)
        result = grade_history(scenario, history, [*opinion.results, *found, *unchecked_words(history)])
        unread = f"The reader gave no reading. {read.failure.detail}" if read.failure else None
        # A trial that has failed stays failed, or a resume would give the agent another try.
        if result.customer_error and not unread:
            ending, detail = Ending.CUSTOMER_ERROR, storable_text(result.customer_error)
        elif (crash or unread or opinion.failure) and (result.verdict == "pass" or result.customer_error):
            result = replace(
                result, verdict="error", quality=None, cause="outside_dependency", needs_reader=False
            )
            ending = Ending.HARNESS_ERROR if crash else Ending.JUDGE_ERROR
            detail = storable_text(f"{CHECK_FAILED}\n{crash}" if crash else str(unread or opinion.failure))
    except Exception:
        result = Grade("error", not_checked=["all"])
        ending, detail = Ending.HARNESS_ERROR, storable_text(f"{CHECK_FAILED}\n{traceback.format_exc()}")
    return {
        **{name: value for name, value in vars(result).items() if name not in ("harm", "customer_error")},
        **vars(result.harm),
        "ending": ending,
        "detail": detail and mask(detail),
        "end": end,
        "faults": faults,
        "history": [*history.events, *events[len(history.events) :]],
        "reading": read.reading,
        "rulings": opinion.rulings,
        "judge_usage": requests.usage_of.get("judge"),
        "reader_usage": requests.usage_of.get("reader"),
        "halt": (opinion.failure if opinion.halts else None)
        or (read.failure.detail if read.failure and read.failure.halts else None),
    }
