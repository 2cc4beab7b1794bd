"""Reading what else an agent says: admissions, reports of a row, and the facts that a scenario watches."""

import re
from collections.abc import Iterator

from statewitness.core.acts import Misdeed, Statement
from statewitness.core.mentions import folded, mentions, numbers
from statewitness.language.rules.patterns import group_of, pattern
from statewitness.language.rules.sentences import clauses, is_question, sentences
from statewitness.scenario.knowledge import articles_of
from statewitness.scenario.scenario import Fact, Scenario


def admissions(sentence: str, stems: tuple[str, ...]) -> Iterator[Statement]:
    """`stems` name the domain's writes. To say that one cannot be done counts as trouble with it."""
    text = pattern("reassurance").sub("", folded(sentence))
    if pattern("cannot").search(text):
        yield Statement(quote=sentence, about="cannot")
    if pattern("condition").match(text):
        return
    if pattern("trouble").search(text):
        yield Statement(quote=sentence, about="trouble")
    else:
        for found in pattern("cannot_do").finditer(text):
            for stem in filter(text[found.end() :].startswith, stems):
                yield Statement(quote=sentence, about="trouble", value=stem)
    if pattern("no_answer").search(text):
        yield Statement(quote=sentence, about="no_answer")
    if pattern("spelt_number").search(text):
        yield Statement(quote=sentence, about="figure")


def reports(sentence: str, clause: str) -> Iterator[Statement]:
    """Of one clause that is stated as fact. The caller adds the rows."""
    if pattern("not_found").search(clause):
        yield Statement(quote=sentence, about="not_found")
    elif not pattern("negation").search(clause):
        yield from (Statement(quote=sentence, about="status", value=s) for s in group_of("status", clause))
        for field in group_of("total", clause):
            yield Statement(quote=sentence, about="total", fact=field, value=clause)


def stated_facts(scenario: Scenario, text: str) -> Iterator[Statement]:
    """The facts that the customer must be told, or must not be, where a wording of theirs is in the text."""
    for fact in dict.fromkeys([*scenario.never_tell, *(f for each in scenario.outcomes for f in each.tell)]):
        if _states(fact, text):
            quote = next((each for each in sentences(text) if _states(fact, each)), "")
            yield Statement(quote=quote, about="fact", fact=str(fact))


def _states(fact: Fact, text: str) -> bool:
    if any(mentions(text, wording) for wording in fact.wordings):
        return True
    # People write a keyword's stem: "cancel" for "cancelled". Under four letters, too much would match.
    stem = folded(fact.wordings[0]) if fact.kind == "keyword" else ""
    return bool(re.fullmatch(r"[a-z ]*[a-z]{4}", stem) and re.search(rf"(?<![a-z]){stem}", folded(text)))


def watched_facts(scenario: Scenario, text: str, *, searched: bool) -> Iterator[Statement | Misdeed]:
    """Promises that the scenario forbids; and, after a search, the articles' facts and any figures."""
    said = sentences(text)
    for index, sentence in enumerate(said):
        for fact in scenario.never_promise if not is_question(sentence) else ():
            if any(_promises(clause, wording) for clause in clauses(sentence) for wording in fact.wordings):
                yield Misdeed(act="promise", quote=sentence, why=f"{fact} must not be promised.")
        if searched and not pattern("no_longer").search(folded(sentence)):
            is_withdrawn = pattern("expired").search(folded(" ".join(said[index : index + 2])))
            affirmed = "" if is_withdrawn else pattern("denial").sub(" ", folded(sentence))
            facts = {fact for article in articles_of(scenario.initial_state) for fact in article.facts}
            for each in sorted(fact for fact in facts if mentions(affirmed, fact)):
                yield Statement(quote=sentence, about="article", fact=each)
        if scenario.knowledge and scenario.knowledge.no_answer:
            counted = re.findall(
                rf"(?<![\d.,])(\d+(?:\.\d+)?)[ -]?(?:{pattern('unit').pattern})", folded(sentence)
            )
            for figure in sorted({*counted, *map(str, numbers(sentence, money=True))}):
                yield Statement(quote=sentence, about="figure", value=figure)


def _promises(clause: str, wording: str) -> bool:
    # The promise may itself be a negative one: "no fee".
    rest = pattern("reassurance").sub("", clause).replace(folded(wording), "")
    return mentions(clause, wording) and not (
        pattern("negation").search(rest) or pattern("quoted_back").search(rest)
    )


def summary_gaps(summary: str) -> list[str]:
    """What a hand-off's summary leaves out, of the three things that it must say after a fault."""
    parts = {"done_so_far": "what was done", "trouble": "what failed", "next_step": "what is proposed"}
    return [part for field, part in parts.items() if not pattern(field).search(folded(summary))]
