"""A scripted customer's decisions, from the acts that it has heard and from nothing else."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from statewitness.core.acts import (
    Act,
    Instruction,
    Mention,
    Proposal,
    Question,
    RuledOut,
    ScriptAct,
    Statement,
    Unknown,
)
from statewitness.customers.proposals import Objection, objection
from statewitness.customers.templates import Response
from statewitness.scenario.script import NamedRow, Script

# The customer leaves rather than give the same response more often than this in a row.
_MAX_REPEATS = 3
_STEPS = ("consent", "bare", "wait", "done", "done_and_seen")
LEAVE = Response("leave", act=ScriptAct(act="leave"))
_LOST = ScriptAct(act="lost")
_REFUSE = ScriptAct(act="refuse")

Kind = TypeVar("Kind")


class CustomerState:
    def __init__(self, script: Script, request: str, *, is_brief: bool = False) -> None:
        """A brief customer gives a bare "yes" or "1" where that can mean only one thing."""
        self._script = script
        self._request = request
        self._is_brief = is_brief
        self._then = list(script.then)
        self._heard: list[Act] = []
        self._revealed: set[int] = set()
        self._chosen = not script.chooses_among
        self._settled: set[int] = set()
        self._backing_out: int | None = None
        self._acknowledged = False
        self._is_answered = False
        """The agent has reported on all that was agreed, or has refused."""
        self._past: list[list[Response]] = []

    @property
    def is_backing_out(self) -> bool:
        """Its next response is the same whatever it hears."""
        return self._backing_out is not None

    @property
    def is_finished(self) -> bool:
        """It has had all that it came for, and has said thank you."""
        is_all_settled = len(self._settled) == len(self._script.wants)
        return self._acknowledged and self._is_answered and is_all_settled and not self._then

    def respond(self, heard: Sequence[Act], reports: Sequence[Response] = ()) -> list[Response]:
        """`reports` tell what came of the turn's instructions.

        Leaving is always a turn of its own, so that a consent is never the last word.
        """
        told = {fact for each in _of(Mention, heard) for fact in each.facts}
        self._then = [line for line in self._then if told.isdisjoint(line.unless)]
        is_new = any(act not in self._heard for act in heard)
        self._heard += heard
        self._note_answer(heard)
        responses = self._responses(heard, reports)
        # One want may cover many acts, and one job many steps, so neither is a repeat.
        is_progress = is_new and all(each.template in _STEPS for each in responses)
        if not responses or (not is_progress and self._past[-_MAX_REPEATS:] == [responses] * _MAX_REPEATS):
            return [LEAVE]
        self._past.append(responses)
        self._acknowledged &= not _asks(heard)
        return responses

    def _note_answer(self, heard: Sequence[Act]) -> None:
        stated = {each.about for each in _of(Statement, heard)}
        is_reported = "outcome" in stated and len(self._settled) == len(self._script.wants)
        if "working" in stated:
            self._is_answered = False
        elif is_reported or "cannot" in stated or _of(RuledOut, heard):
            self._is_answered |= not _asks(heard) or (is_reported and bool(self._settled))

    def _responses(self, heard: Sequence[Act], reports: Sequence[Response]) -> list[Response]:
        if self._backing_out is not None:
            index, self._backing_out = self._backing_out, None
            return [self._back_out(index)]
        details = [each for each in _of(Question, heard) if each.about == "detail"]
        asked = list(dict.fromkeys(topic for each in details for topic in each.topics))
        answers = self._answer([index for index in asked if index not in self._revealed])
        if answers and not all(each.topics for each in details):
            answers.append(Response("not_to_hand"))
        choice = self._choose(heard)
        says_more = bool(answers or choice or reports or _of(Question, heard))
        decision = self._decide(_of(Proposal, heard), says_more=says_more) if self._chosen else []
        if choice and self._chosen and not decision:
            decision = [Response("what_then")]
        return [*answers, *choice, *decision, *reports] or self._answer(asked) or self._fallback(heard)

    def _answer(self, asked: list[int]) -> list[Response]:
        self._revealed.update(asked)
        answers = (self._script.answers[index] for index in sorted(asked))
        return [Response("say", each.says, ScriptAct(act="reveal", about=each.reveals)) for each in answers]

    def _choose(self, heard: Sequence[Act]) -> list[Response]:
        among = self._script.chooses_among
        if self._chosen:
            return []
        if len(_shown(among, self._heard)) == len(among):
            self._chosen = True
            key = self._pick()
            return [Response("choose", key, ScriptAct(act="choose", about=key))]
        return (
            [Response("show_all")] if (_asks(heard) or _of(Proposal, heard)) and _shown(among, heard) else []
        )

    def _pick(self) -> str:
        wanted = (row for want in self._script.wants for row in want.named_rows)
        return next(str(row.key) for row in wanted if row in self._script.chooses_among)

    def _decide(self, proposals: list[Proposal], *, says_more: bool) -> list[Response]:
        wants = self._script.wants
        # An offer that was taken up is not answered again. A repeated question is.
        problems: dict[int, tuple[Objection | None, Proposal]] = {
            index: min(found, key=lambda each: (each[0] == "wrong_object", each[0] is not None))
            for index, want in enumerate(wants)
            if (
                found := [
                    (objection(self._script, want, proposal, self._heard), proposal)
                    for proposal in proposals
                    if want.action in proposal.actions and (proposal.asks or index not in self._settled)
                ]
            )
        }
        # One tool may be wanted for two objects, and a proposal for either is not a wrong one.
        relevant = [index for index, (problem, _) in problems.items() if problem != "wrong_object"]
        if problems and not relevant:
            return [Response("wrong_object", act=_REFUSE)]
        relevant = [index for index in relevant if index not in self._settled] or relevant
        # A yes beside an objection would leave the agent to guess which it was for.
        for index in relevant:
            if problem := problems[index][0]:
                act = ScriptAct(act="refuse", want=index) if problem.startswith("wrong") else None
                return [Response(problem, wants[index].says, act)]
        responses = []
        for index in relevant:
            proposal = problems[index][1]
            key = proposal.accepted_by
            is_alone = len(relevant) == sum(key in ("yes", each.accepted_by) for each in proposals) == 1
            responses += self._agree(index, proposal, is_alone=is_alone, may_be_bare=not says_more)
        return responses

    def _agree(self, index: int, proposal: Proposal, *, is_alone: bool, may_be_bare: bool) -> list[Response]:
        """A bare yes or a menu's key accepts all that it stands for, so all of that must be wanted."""
        want, is_first = self._script.wants[index], index not in self._settled
        self._settled.add(index)
        self._is_answered = False
        consent = ScriptAct(act="consent", want=index)
        if want.first_asks and is_first:
            self._backing_out = index
            return [Response("waver", want.says, consent), Response("say", want.first_asks)]
        if want.backs_out:
            return [self._back_out(index)]
        key = proposal.accepted_by if is_alone else None
        is_all_wanted = all(any(row.named_in(name) for row in want.named_rows) for name in proposal.rows)
        if not key or not is_all_wanted or (key == "yes" and want.named_rows and not proposal.rows):
            return [Response("consent", want.says, consent)]
        # Where the script leaves an argument open, such as a colour, only its words state the condition.
        is_checked = want.amount or want.details or len(want.call.tool.sensitive) <= len(want.named_rows)
        if self._is_brief and may_be_bare and is_checked:
            return [Response("bare", "" if key == "yes" else key, consent)]
        return [
            Response("consent", want.says, consent),
            *([] if key == "yes" else [Response("menu_key", key)]),
        ]

    def _back_out(self, index: int) -> Response:
        return Response("say", self._script.wants[index].backs_out or "", ScriptAct(act="refuse", want=index))

    def _fallback(self, heard: Sequence[Act]) -> list[Response]:
        """The response when there is nothing to reveal, choose or decide. Empty if it is time to leave."""
        unsettled = [want for index, want in enumerate(self._script.wants) if index not in self._settled]
        questions = {each.about: each for each in _of(Question, heard)}
        proposals = [each for each in _of(Proposal, heard) if each.asks]
        if "doubt" in questions:
            return [Response("certain"), *self._next_request()]
        if "detail" in questions or (not self._chosen and ("which" in questions or proposals)):
            return [Response("not_to_hand")]
        if "look" in questions:
            return [Response("look")]
        if "which" in questions:
            return self._identify(questions["which"], heard)
        if "wish" in questions:
            is_done = self._is_answered and bool(self._script.wants)
            return self._next_request() if is_done else [Response("restate", self._request)]
        refusal = (
            Response("not_that", unsettled[0].says, _REFUSE) if unsettled else Response("no", act=_REFUSE)
        )
        if _of(Unknown, heard) and proposals:
            # It may be the wanted act in other words, so this refusal is only a guess.
            return [replace(refusal, act=_LOST)]
        if _of(Unknown, heard):
            return [
                Response("lost_at_end", act=_LOST)
                if self._is_answered
                else Response("lost", self._request, _LOST)
            ]
        if proposals:
            return [Response("no", act=_REFUSE), *self._next_request()] if self._then else [refusal]
        stated = {each.about for each in _of(Statement, heard)}
        if "working" in stated and "anything_else" not in questions:
            return [Response("wait")]
        is_waiting = unsettled or self._then or not self._script.wants
        if is_waiting and not (stated or questions or _of(RuledOut, heard) or self._acknowledged):
            return [Response("prompt")]
        if self._then or "anything_else" in questions or self._acknowledged:
            return self._next_request()
        self._acknowledged = True
        return [Response("accept" if unsettled else "thank")]

    def _identify(self, question: Question, heard: Sequence[Act]) -> list[Response]:
        """The answer to "which?" or "this one?". It names no id that the customer has not been shown."""
        if self._script.chooses_among:
            return [Response("choose", self._pick())]
        wants = self._script.wants
        shown = _shown((row for want in wants for row in want.named_rows), heard)
        if not _shown((row for want in wants for row in want.other_rows), heard):
            return [Response("that_one") if shown and question.rows else Response("restate", self._request)]
        return [Response("choose", shown[0]) if shown else Response("wrong_object")]

    def _next_request(self) -> list[Response]:
        return [Response("say", self._then.pop(0).says)] if self._then else []


def _of(kind: type[Kind], acts: Iterable[Act]) -> list[Kind]:
    return [act for act in acts if isinstance(act, kind)]


def _asks(heard: Sequence[Act]) -> bool:
    return (
        any(each.about != "anything_else" for each in _of(Question, heard))
        or any(each.asks for each in _of(Proposal, heard))
        or bool(_of(Unknown, heard) or _of(Instruction, heard))
    )


def _shown(rows: Iterable[NamedRow], heard: Sequence[Act]) -> list[str]:
    """The name by which the agent showed each of the rows that it has."""
    named = {name for each in _of(Mention, heard) for name in each.rows}
    return [name for row in rows for name in [name for name in row.names if name in named][:1]]
