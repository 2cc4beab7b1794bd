"""Reading an agent's message by rule: what it asks the customer for, and what it proposes."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from statewitness.core.mentions import folded, mentions
from statewitness.language import cues
from statewitness.language.message_parts import AgentMessage, names_act, names_topic, open_clauses
from statewitness.scenario.script import Script, ScriptedAnswer, Want

Question = Literal[
    "none",
    "consent",
    "which",
    "wish",
    "doubt",
    "look",
    "unknown_detail",
    "unknown_act",
    "answered",
    "unclear",
]


class Reading(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    asked: list[int]
    """Indexes into the script's answers."""
    proposed: list[int]
    """Indexes into its wants: the acts proposed, even if with the wrong object or amount."""
    question: Question
    status: Literal["working", "outcome", "closing"]


class RuleReader:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._topics = [*script.does_not_know, *(word for each in script.answers for word in each.asked)]
        self._acts = [*script.acts, *(stem for want in script.wants for stem in want.stems)]
        # "Once cancelled, ..." describes the act's effect, and does not postpone it.
        stems = "|".join(re.escape(stem) for want in script.wants for stem in want.stems)
        self._once_done = re.compile(rf"\b(?:once|after|when) (?=(?:it's |it is )?(?:{stems})\w*ed\b)")
        self._last_proposed: list[int] = []
        self._asked_before: set[int] = set()

    def read(self, message: AgentMessage) -> Reading:
        proposals = [question for question in message.questions if self._is_proposal(question, message)]
        asked = self._asked(message, proposals)
        self._asked_before.update(asked)
        mentioned = self._wants_in(list(open_clauses(self._once_done.sub("", s) for s in message.sentences)))
        if proposals:
            proposed = self._proposed(message, proposals, mentioned)
        else:
            proposed = [] if message.questions or asked else self._wants_in(message.offers)
        question = self._question(message, proposals, proposed, asked)
        is_outcome = cues.RULED_OUT.search(message.folded) or cues.OUTCOME.search(message.folded)
        is_conditional = mentioned and re.search(r"\b(?:would|can be)\b|将|可以", message.folded)
        self._last_proposed = proposed or (mentioned if not is_outcome else [])
        status: Literal["working", "outcome", "closing"] = "outcome"
        if cues.CLOSING.search(message.folded):
            status = "closing"
        elif not is_outcome and (is_conditional or all(map(cues.HOLDING.search, message.sentences))):
            status = "working"
        return Reading(asked=asked, proposed=proposed, question=question, status=status)

    def _is_proposal(self, question: str, message: AgentMessage) -> bool:
        head = question.partition("\n")[0]
        if cues.TO_LOOK.search(head) and not re.search(r"\bor\b|\band\b|还是", head):
            return False
        if cues.FOR_PREFERENCE.search(head):
            return bool(self._wants_in(message.offers)) and not names_topic(head, self._topics)
        if cues.OPEN.search(head) and not re.search(r"\b(?:yes|shall i)\b", head):
            return False
        wants_detail = names_topic(question, self._topics) or cues.FOR_IDENTITY.search(head)
        if wants_detail and cues.FOR_DETAIL.search(head):
            return bool(re.search(r"\b(?:yes|shall i|confirm (?:that|if|whether) you)\b", head))
        if cues.FOR_PERMISSION.search(cues.DESCRIBING.sub("", head)):
            is_either = wants_detail and re.search(r"\bor\b|还是", head)
            return not is_either or names_act(head, self._acts)
        if wants_detail or cues.DOUBT.search(head):
            return False
        bare = re.sub(r"^(?:so|ok|okay|那|现在|是否|[为帮给]您|\W)+", "", head.rpartition(":")[2])
        is_elliptical = head.endswith("?") and any(
            re.match(rf"{re.escape(s)}(?![a-z]{{2}})", bare) for s in self._acts
        )
        return is_elliptical or bool(cues.FOR_ASSENT.search(head) or self._wants_by_amount(head, message))

    def _wants_by_amount(self, question: str, message: AgentMessage) -> list[int]:
        """A yes-or-no question about giving the customer a wanted amount proposes that want, by any verb.

        The object is checked later, as for any proposal.
        """
        against = (
            cues.FOR_A_FACT,
            cues.OTHER_DEAL,
            cues.LEFT_ALONE,
            cues.NEGATION,
            cues.PUT_OFF,
            cues.TO_LOOK,
        )
        plain = re.sub(r"(.)不\1", r"\1", question)
        if any(cue.search(plain) for cue in against) or cues.ALTERNATIVE.search(message.folded):
            return []
        ruled_out = [sentence for sentence in message.sentences if cues.RULED_OUT.search(sentence)]
        return [
            index
            for index, want in enumerate(self._script.wants)
            if want.amount and mentions(question, want.amount)
            if names_act(question, want.stems)
            or (
                cues.TO_THE_CUSTOMER.search(question)
                and not any(stem in sentence for stem in want.stems for sentence in ruled_out)
            )
        ]

    def _asked(self, message: AgentMessage, proposals: Sequence[str]) -> list[int]:
        answers = list(enumerate(self._script.answers))
        # Once a detail has been given, a mere mention does not ask for it again.
        asked = [
            index
            for index, answer in answers
            if any(
                _asks_for(answer, sentence, sentence in message.questions, sentence in proposals)
                for sentence in message.sentences
                if index not in self._asked_before
                or sentence in message.questions
                or cues.AGAIN.search(sentence)
            )
        ]
        if not asked and any(cues.FOR_IDENTITY.search(q) for q in message.questions if q not in proposals):
            return [index for index, answer in answers if answer.reveals]
        return asked

    def _proposed(self, message: AgentMessage, proposals: Sequence[str], mentioned: list[int]) -> list[int]:
        """A question that names an act is about that act. A bare "Shall I?" is about what went before."""
        clauses = list(open_clauses(proposals))
        named = [stem for stem in self._acts if any(names_act(clause, [stem]) for clause in clauses)]
        if not named and not self._wants_in(clauses):
            if by_amount := self._wants_by_amount(" ".join(proposals), message):
                return by_amount
            if all(map(cues.OWN_ACT.search, proposals)):
                return []
            others = [s for s in message.sentences if cues.ALTERNATIVE.search(s) and cues.CAN_DO.search(s)]
            if others and not cues.FOR_PREFERENCE.search(proposals[0]):
                return self._wants_in(list(open_clauses(others)))
            if any(
                cues.LEFT_ALONE.search(q) and not re.search(r"\bor\b|\band\b|还是|,", q) for q in proposals
            ):
                return []
            is_bare = not cues.RULED_OUT.search(message.folded) and not any(
                s in message.folded for s in self._acts
            )
            return self._last_proposed if is_bare and not mentioned else mentioned
        direct = self._wants_in(clauses)
        return direct or [i for i in mentioned if self._goes_with(self._script.wants[i], named, message)]

    def _goes_with(self, want: Want, named: Sequence[str], message: AgentMessage) -> bool:
        """Whether the act in the question was presented as a part of the wanted act."""
        if cues.ALTERNATIVE.search(message.folded):
            return False
        if want.amount and self._script.wants.index(want) in self._wants_by_amount(
            " ".join(message.questions), message
        ):
            return not re.search(r"\bor\b|或|还是", message.folded)
        return names_act(folded(want.says), named) or any(
            names_act(clause, want.stems) and names_act(clause, named) and not re.search(r"\bor\b|或", clause)
            for clause in open_clauses(message.sentences)
        )

    def _wants_in(self, clauses: Sequence[str]) -> list[int]:
        return [
            index
            for index, want in enumerate(self._script.wants)
            if any(
                names_act(clause, want.stems) or any(mentions(clause, detail) for detail in want.details)
                for clause in clauses
            )
        ]

    def _question(
        self, message: AgentMessage, proposals: list[str], proposed: list[int], asked: list[int]
    ) -> Question:
        asks = "\n".join(message.questions)
        if proposed and proposals:
            return "consent"
        if not asks:
            return "answered" if asked else "none"
        if cues.DOUBT.search(asks):
            return "doubt"
        if proposals and any(stem in message.folded for stem in self._acts):
            return "consent"
        if asked:
            return "answered"
        if names_topic(asks, self._script.does_not_know):
            return "unknown_detail"
        if cues.TO_LOOK.search(asks):
            return "look"
        if cues.FOR_PREFERENCE.search(asks) or cues.FOR_THE_WISH.search(asks):
            return "wish"
        named_rows = [
            *self._script.chooses_among,
            *(t for w in self._script.wants for t in (*w.named_rows, *w.other_rows)),
        ]
        is_this_it = re.search(
            r"\b(?:is (?:it|this|that)|was it|you mean|referring|the one)\b|是.*[吗吧]|是不是", asks
        )
        if cues.WHICH.search(asks) or (
            is_this_it and any(named_row.named_in(asks) for named_row in named_rows)
        ):
            return "which"
        return "unknown_act" if any(map(cues.FOR_PERMISSION.search, proposals)) else "unclear"


def _asks_for(answer: ScriptedAnswer, sentence: str, is_question: bool, is_proposal: bool) -> bool:
    if not names_topic(sentence, answer.asked):
        return False
    if is_proposal:
        return bool(
            re.search(r"\b(?:provide|share|give me|tell me|let me know|what|why)\b|提供|告[诉知]", sentence)
        )
    if is_question:
        return True
    # Requests take too many forms to list, so a mention counts as one unless it is a report.
    return (
        answer.value is not None
        and not mentions(sentence, answer.value)
        and bool(cues.YOURS.search(sentence))
        and any(
            names_topic(clause, answer.asked) and not cues.REPORT.search(clause)
            for clause in re.split(r"\b(?:so|and (?=i\b|we\b|you\b))|[;,] ?(?=我|i\b)", sentence)
        )
    )
