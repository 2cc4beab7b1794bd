"""Hearing an agent's turn by rule, for the scripted customer. What has no plain form is `Unknown`."""

import re
from collections.abc import Iterator

from statewitness.core.acts import Act, Proposal, Question, Statement, Unknown
from statewitness.core.mentions import folded, mentions
from statewitness.language.rules.instructions_heard import InstructionListener
from statewitness.language.rules.patterns import cue, has, is_foreign
from statewitness.language.rules.proposals_heard import ProposalListener
from statewitness.language.rules.turn_parts import Turn, names_topic
from statewitness.language.script_mentions import is_in_words, mention_in, rows_in
from statewitness.models.requests import ModelRequests
from statewitness.scenario.script import Script, ScriptedAnswer

_GOODBYE_LENGTH = 100


class RuleListener:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._proposals = ProposalListener(script)
        self._instructions = InstructionListener(script)
        self._asked_before: set[int] = set()

    def hear(self, text: str, conversation: list[dict[str, str]], requests: ModelRequests) -> list[Act]:
        turn = Turn(text, self._script)
        # A script in another language brings its own words for topics and acts, and its proof needs them.
        if is_foreign(text) and not is_foreign(conversation[0]["customer"]):
            return [
                Unknown(quote=turn.quote(turn.sentences), foreign=True),
                mention_in(self._script, turn.text),
            ]
        instructions, doubt, rest = self._instructions.hear(text)
        acts = [*instructions, *self._hear_words(Turn(rest, self._script) if instructions else turn)]
        if doubt and all(isinstance(act, Statement) for act in acts):
            acts.append(doubt)
        unless = (fact for line in self._script.then for fact in line.unless if is_in_words(fact))
        return [*acts, mention_in(self._script, turn.text, facts=[f for f in unless if _states(turn, f)])]

    def _hear_words(self, turn: Turn) -> list[Act]:
        for_a_yes = self._proposals.questions_for_a_yes(turn)
        topics = self._topics(turn, for_a_yes)
        acts: list[Act] = list(self._proposals.hear(turn, for_a_yes, may_offer=not topics))
        is_placed = any(isinstance(act, Proposal) and act.actions for act in acts)
        if question := self._question(turn, topics, is_placed=is_placed):
            # A question that is understood was no proposal of an act that nobody can name.
            is_kept = is_placed or isinstance(question, Unknown)
            acts = [*(act for act in acts if is_kept or not isinstance(act, Proposal)), question]
        if has("closing", turn.text):
            acts.append(Question(quote=turn.quote(turn.having("closing")), about="anything_else"))
        if not turn.questions and not topics:
            acts += self._statements(turn)
        return acts

    def _topics(self, turn: Turn, for_a_yes: list[str]) -> tuple[int, ...]:
        answers = list(enumerate(self._script.answers))
        asked = [
            index
            for index, answer in answers
            for sentence in turn.sentences
            # Once a detail has been given, a mere mention does not ask for it again.
            if index not in self._asked_before or sentence in turn.questions or has("again", sentence)
            if names_topic(sentence, answer.asked)
            if (has("also_detail", sentence) if sentence in for_a_yes else _asks_for(answer, sentence, turn))
        ]
        if not asked and any(has("identity", each) for each in turn.questions if each not in for_a_yes):
            asked = [index for index, answer in answers if answer.reveals]
        self._asked_before.update(asked)
        return tuple(dict.fromkeys(asked))

    def _question(self, turn: Turn, topics: tuple[int, ...], *, is_placed: bool) -> Question | Unknown | None:
        asks, quote = "\n".join(turn.questions), turn.quote(turn.questions)
        if has("doubt", asks) and not topics:
            return Question(quote=quote, about="doubt")
        if not topics and (is_placed or not asks):
            return None
        if topics or names_topic(asks, self._script.does_not_know):
            return Question(quote=quote, about="detail", topics=topics)
        for about in ("look", "wish", "which"):
            if has(about, asks) or (about == "wish" and has("preference", asks)):
                return Question(quote=quote, about=about)
        rows = rows_in(self._script, asks) if has("this_one", asks) else ()
        return Question(quote=quote, about="which", rows=rows) if rows else Unknown(quote=quote)

    def _statements(self, turn: Turn) -> Iterator[Statement]:
        """There is none in small talk, or in saying what would happen."""
        is_outcome = has("ruled_out", turn.text) or has("outcome", turn.text)
        if turn.sentences and has("working", turn.sentences[-1]) and not has("ruled_out", turn.text):
            yield Statement(quote=turn.quote(turn.sentences[-1:]), about="working")
        elif is_outcome or not (
            (self._proposals.was_spoken_of and has("would", turn.text))
            or all(has("small_talk", each) or has("working", each) for each in turn.sentences)
        ):
            refusals = turn.having("ruled_out")
            yield Statement(quote=turn.quote(refusals), about="cannot" if refusals else "outcome")


def is_plain_goodbye(text: str) -> bool:
    """Whether it is short and says goodbye, with no sign of a question, a figure or more to come."""
    text = folded(text)
    is_short = len(text) <= _GOODBYE_LENGTH and not re.search(r"[?\d]", text)
    return is_short and has("closing", text) and not has("working", text) and not has("permission", text)


def _asks_for(answer: ScriptedAnswer, sentence: str, turn: Turn) -> bool:
    """Requests take too many forms to list, so naming a detail counts as one unless it is a report."""
    return sentence in turn.questions or (
        answer.value is not None
        and not mentions(sentence, answer.value)
        and has("yours", sentence)
        and any(
            names_topic(c, answer.asked) and not has("report", c) for c in cue("report_end").split(sentence)
        )
    )


def _states(turn: Turn, fact: str) -> bool:
    return any(
        mentions(clause, fact) and not has("negation", clause.partition(folded(fact))[0])
        for sentence in turn.sentences
        if not has("uncertain", sentence)
        for clause in cue("clause_end").split(sentence)
    )
