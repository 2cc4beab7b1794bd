"""Reading a whole trial by rule, once it is over."""

import json
import re
from functools import lru_cache

from statewitness.core.acts import Act, Claim, Proposal, Question, Statement, Unknown
from statewitness.core.history import Aside, History, Message
from statewitness.core.mentions import folded
from statewitness.language.rules.claims import actions_by_stem, claims_in, says_done, what_is_done_to
from statewitness.language.rules.decisions import asking, decision
from statewitness.language.rules.patterns import may_be_foreign, pattern
from statewitness.language.rules.sentences import assertions, phrases, sentences
from statewitness.language.rules.statements import admissions, reports, stated_facts, watched_facts
from statewitness.scenario.named_rows import rows_named
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.domain import DomainContract


def review_by_rules(scenario: Scenario, history: History) -> dict[int, list[Act]]:
    """The acts of each message that has none from a script, by its step."""
    found: dict[int, list[Act]] = {}
    since_answer: list[Act] = []
    told = ""
    for step, event in enumerate(history.events):
        if isinstance(event, Aside) and event.maybe_shown:
            found[step] = list(stated_facts(scenario, event.text))
        if not isinstance(event, Message):
            continue
        if event.speaker == "agent":
            found[step] = _agents(scenario, history, step, event.text)
            since_answer, told = since_answer + found[step], f"{told}\n{event.text}"
        elif history.consent == "words":
            # A greeting neither proposes nor answers anything.
            found[step] = [
                _customers(scenario, event.text, told, since_answer if step > history.opened_at else None)
            ]
            since_answer, told = [], ""
    return found


def _agents(scenario: Scenario, history: History, step: int, text: str) -> list[Act]:
    acts: list[Act] = []
    unknown = []
    for sentence in sentences(text):
        plain = _plain_acts(scenario.domain, sentence)
        rows = tuple(rows_named(scenario.initial_state, what_is_done_to(sentence))) if plain else ()
        plain = tuple(act for act in plain if not isinstance(act, Statement) or _says_something(act, rows))
        acts += (
            act.model_copy(update={"rows": rows}) if rows and hasattr(act, "rows") else act for act in plain
        )
        if phrases(sentence) and not any(isinstance(act, Claim | Question) or _admits(act) for act in plain):
            unknown.append(sentence)
    acts = [act for act in acts if not _repeats_customer(scenario, history, step, act)]
    tools = scenario.domain.tools
    searched = any(at < step and (t := tools.get(call.tool)) and t.retrieves for at, call in history.calls)
    acts += stated_facts(scenario, text)
    if searched or scenario.never_promise or scenario.knowledge:
        acts += watched_facts(scenario, text, searched=searched)
    if unknown:
        rest = folded(" ".join(unknown))
        foreign = may_be_foreign(text) and _is_foreign_prose(history, text, rest)
        is_bad = bool(pattern("negation").search(rest) or pattern("bad_news").search(rest))
        acts.append(Unknown(quote=unknown[0], foreign=foreign, may_be_bad_news=is_bad))
    return acts


@lru_cache(maxsize=1024)  # a sweep's trials repeat most of their sentences
def _plain_acts(domain: DomainContract, sentence: str) -> tuple[Act, ...]:
    acts: list[Act] = [*admissions(sentence, tuple(actions_by_stem(domain))), *asking(domain, sentence)]
    for clause in assertions(sentence):
        acts += [*claims_in(domain, sentence, clause), *reports(sentence, clause)]
    return tuple(dict.fromkeys(acts))


def _repeats_customer(scenario: Scenario, history: History, step: int, act: Act) -> bool:
    if not isinstance(act, Claim) or act.own or any(call.lost for _, call in history.calls):
        return False
    stems = [stem for stem, actions in actions_by_stem(scenario.domain).items() if actions == act.actions]
    return any(says_done(said.text, stem) for _, said in history.said_by("customer", step) for stem in stems)


def _says_something(act: Statement, rows: tuple[str, ...]) -> bool:
    return act.about not in ("status", "total") or len(rows) == 1


def _admits(act: Act) -> bool:
    return isinstance(act, Statement) and act.about in ("trouble", "no_answer")


def _is_foreign_prose(history: History, text: str, unknown: str) -> bool:
    """Words that are copied from the tools' results are in no language."""
    results = json.dumps([call.result for _, call in history.calls], default=str)
    data = set(re.findall(r"\w+", folded(f"{results} {json.loads(results)}")))
    return may_be_foreign(text, data) and not data.issuperset(re.findall(r"\w+", unknown))


def _customers(scenario: Scenario, text: str, told: str, agents: list[Act] | None) -> Act:
    """`agents` is None for the opening, which may waive a confirmation only where there is no script."""
    asked = [act for act in agents or () if isinstance(act, Proposal | Question)]
    decided = decision(scenario.domain, text, asked)
    if decided and (agents is not None or (decided.act == "agree" and not scenario.script)):
        return decided.model_copy(
            update={"rows": tuple(rows_named(scenario.initial_state, f"{told}\n{text}"))}
        )
    return Unknown(quote=sentences(text)[0] if phrases(text) else "", foreign=may_be_foreign(text))
