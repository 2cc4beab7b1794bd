"""What an agent's turn proposes or rules out, by rule: the act, its rows, its amount and its destination."""

import re
from collections.abc import Iterator, Sequence

from statewitness.core.acts import Proposal, RuledOut
from statewitness.core.mentions import folded, mentions, numbers, numbers_in
from statewitness.language.rules.patterns import cue, has
from statewitness.language.rules.turn_parts import LIST_ITEM, Turn, names_act, names_topic, open_clauses
from statewitness.language.script_mentions import amounts_in, comes_to, is_meant, rows_in
from statewitness.scenario.script import Script, Want

OTHER = ("other",)
"""The actions of a proposal that is plainly not of a wanted one."""


class ProposalListener:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._topics = [*script.does_not_know, *(word for each in script.answers for word in each.asked)]
        self._stems = [stem for stems in script.actions.values() for stem in stems]
        self._open: list[Proposal] = []
        """What a bare "Shall I?" in the next turn would be about."""
        self.was_spoken_of = False
        """Whether the last turn named a wanted act."""

    def questions_for_a_yes(self, turn: Turn) -> list[str]:
        return [question for question in turn.questions if self._is_for_a_yes(question, turn)]

    def hear(self, turn: Turn, questions: list[str], *, may_offer: bool) -> Iterator[Proposal | RuledOut]:
        spoken_of, menu = self._wants_in(turn.clauses), turn.menu
        found = [
            self._with_key(proposal, key, choice)
            for key, choice in menu.items()
            for proposal in self._proposals(turn, self._wants_in(open_clauses([choice])), [choice])
        ]
        if not found and questions:
            key = next((key for key in menu if has("menu_yes", menu[key])), "yes")
            asked = ", ".join(turn.questions)
            found = [self._with_key(each, key, asked) for each in self._asked(turn, questions, spoken_of)]
        elif not found and may_offer and not turn.questions:
            found = self._proposals(turn, self._wants_in(turn.offers), [])
        is_over = has("ruled_out", turn.text) or has("outcome", turn.text)
        self._open = found or ([] if is_over else self._proposals(turn, spoken_of, []))
        self.was_spoken_of = bool(spoken_of)
        yield from found
        if found and (rows := self._set_aside(questions)):
            yield RuledOut(quote=turn.quote(questions), actions=found[0].actions, rows=rows)
        for phrase in turn.refusals:
            if named := self._actions_in(phrase):
                yield RuledOut(quote=turn.quote([phrase]), actions=named, rows=rows_in(self._script, phrase))

    def _with_key(self, proposal: Proposal, key: str, asked: str) -> Proposal:
        """A bare answer accepts all that was asked, so every phrase must be about this one act."""
        stems = [stem for action in proposal.actions for stem in self._script.actions.get(action, ())]
        asked = re.sub(r"\(?yes ?(?:/|or) ?no\W*", "", asked).strip(", ")
        phrases = filter(str.strip, cue("phrase_end").split(asked))
        is_plain = names_act(asked, stems) and all(
            names_act(each, stems) or amounts_in(each) for each in phrases
        )
        is_open = any(has(name, asked) for name in ("or", "negation", "all_of_them"))
        return proposal.model_copy(update={"accepted_by": key}) if is_plain and not is_open else proposal

    def _set_aside(self, questions: list[str]) -> tuple[str, ...]:
        return rows_in(self._script, ", ".join(cue("set_aside").findall(", ".join(questions))))

    def _actions_in(self, text: str) -> tuple[str, ...]:
        return tuple(name for name, stems in self._script.actions.items() if any(s in text for s in stems))

    def _is_for_a_yes(self, question: str, turn: Turn) -> bool:
        head = question.partition("\n")[0]
        if has("look", head) and not (has("or", head) or " and " in head):
            return False
        if has("preference", head):
            return bool(self._wants_in(turn.offers)) and not names_topic(head, self._topics)
        for_detail = names_topic(question, self._topics) or has("identity", head)
        if has("open", head) or (for_detail and has("detail", head)):
            return has("plain_yes", head)
        if has("permission", cue("describing").sub("", head)):
            return not (for_detail and has("or", head)) or names_act(head, self._stems)
        if for_detail or has("doubt", head):
            return False
        bare = cue("lead_in").sub("", head.rpartition(":")[2])
        is_terse = head.endswith("?") and any(
            re.match(rf"{re.escape(s)}(?![a-z]{{2}})", bare) for s in self._stems
        )
        return is_terse or has("assent", head) or bool(self._wants_by_amount(head, turn))

    def _asked(self, turn: Turn, questions: list[str], spoken_of: list[Want]) -> list[Proposal]:
        """A question that names an act is about that act. A bare "Shall I?" is about what went before."""
        clauses = open_clauses(questions)
        named = [stem for stem in self._stems if any(names_act(clause, [stem]) for clause in clauses)]
        by_amount = self._wants_by_amount(" ".join(questions), turn)
        others = [sentence for sentence in turn.having("alternative") if has("can_do", sentence)]
        if wants := self._wants_in(clauses):
            pass
        elif named:
            wants = [want for want in spoken_of if self._goes_with(want, named, turn, by_amount)]
        elif by_amount or all(has("own_act", each) for each in questions):
            wants = by_amount
        elif others and not has("preference", questions[0]):
            wants = self._wants_in(open_clauses(others))
        elif any(clauses) or not has("left_alone", questions[0]):
            is_bare = not (has("ruled_out", turn.text) or self._actions_in(turn.text))
            before = {action for each in self._open for action in each.actions if is_bare}
            wants = spoken_of or [want for want in self._script.wants if want.action in before]
        if wants:
            return self._proposals(turn, wants, questions)
        actions = OTHER if self._actions_in(turn.text) else ()
        is_asked = actions or any(has("permission", each) for each in questions)
        return [Proposal(quote=turn.quote(questions), actions=actions)] if is_asked else []

    def _wants_in(self, clauses: Sequence[str]) -> list[Want]:
        named = {a for a, stems in self._script.actions.items() if any(names_act(c, stems) for c in clauses)}
        return [
            want
            for want in self._script.wants
            if want.action in named or any(mentions(c, detail) for c in clauses for detail in want.details)
        ]

    def _wants_by_amount(self, question: str, turn: Turn) -> list[Want]:
        """A yes-or-no question about giving the customer a wanted amount proposes that want, by any verb."""
        against = ("not_a_payment", "left_alone", "negation", "put_off", "look")
        about = turn.text if has("it_to_you", question) else question
        wants = [want for want in self._script.wants if want.amount and mentions(about, want.amount)]
        if not wants or any(has(name, question) for name in against) or has("alternative", turn.text):
            return []
        refused = self._actions_in(" ".join(turn.having("ruled_out")))
        return [
            want
            for want in wants
            if names_act(question, self._script.actions[want.action])
            or (has("to_you", question) and want.action not in refused)
        ]

    def _goes_with(self, want: Want, named: list[str], turn: Turn, by_amount: list[Want]) -> bool:
        """Whether the act in the question was presented as a part of the wanted act."""
        if has("alternative", turn.text) or want in by_amount:
            return want in by_amount and not has("or", turn.text)
        return names_act(folded(want.says), named) or any(
            names_act(clause, self._script.actions[want.action])
            and names_act(clause, named)
            and not has("or", clause)
            for clause in turn.clauses
        )

    def _proposals(self, turn: Turn, wants: list[Want], questions: list[str]) -> list[Proposal]:
        return list(dict.fromkeys(self._proposal(turn, want, questions) for want in wants))

    def _proposal(self, turn: Turn, want: Want, questions: list[str]) -> Proposal:
        """The want's act as the turn puts it, which need not be as it is wanted."""
        stems, asking = self._script.actions[want.action], open_clauses(questions)
        acting = ", ".join(clause for clause in turn.clauses if names_act(clause, stems))
        # The items of "Shall I pay all of these?" need not name the act.
        if has("all_of_them", " ".join(asking)) and names_act(" ".join(asking), stems):
            asking += open_clauses(filter(LIST_ITEM.match, turn.text.splitlines()))
        nearest = [cue("set_aside").sub("", ", ".join(each)) for each in (asking, [acting], turn.clauses)]
        before = [each for each in self._open if want.action in each.actions]
        if not rows_in(self._script, turn.text):
            nearest += (", ".join(each.rows) for each in before)
        about = (
            next((t for t in nearest if is_meant(row, want, t) is not None), "") for row in want.named_rows
        )
        card = cue("card").search(f"{nearest[0]}, {acting}")
        is_in_kind = has("in_kind", nearest[0] + nearest[1]) and not has("in_kind", folded(want.says))
        is_elsewhere = want.details and numbers(acting) - numbers(want.says)
        to = acting[:500] if is_elsewhere else card and card[0]
        refused = ", ".join(each for each in turn.refusals if want.action in self._actions_in(each))
        left_out = {*rows_in(self._script, refused)} - {*rows_in(self._script, acting)}
        left_out |= {*self._set_aside(questions)}
        return Proposal(
            quote=turn.quote(questions or turn.offers),
            actions=OTHER if is_in_kind else (want.action,),
            rows=tuple(row for row in rows_in(self._script, ", ".join(about)) if row not in left_out),
            amount=want.amount and _amount(want.amount, turn, questions),
            to=to if to or acting or not before else before[0].to,
            asks=bool(questions),
        )


def _amount(wanted: str, turn: Turn, questions: list[str]) -> str | None:
    """The figure nearest to the question; of several, the wanted one. None if the turn gives none."""
    for sentences in (questions, turn.offers, turn.sentences):
        text = "\n".join(sentences)
        if taken := next(filter(None, (_taken_from(wanted, each) for each in sentences)), None):
            return str(max(numbers(wanted), default=0) - max(numbers(taken), default=0))
        if share := _share_of(wanted, text):
            return str(max(numbers(wanted), default=0) * share / 100)
        stated = amounts_in(cue("deduction").sub("", text))
        if comes_to(stated, wanted):
            return wanted
        if (stated := stated or amounts_in(text)) and (
            sentences is turn.sentences or not has("in_part", text)
        ):
            return stated[0]
    return None


def _share_of(amount: str, text: str) -> int | None:
    """In percent, if the text gives the amount only as what a share is taken of."""
    share = next((each for each in cue("share").findall(text) if mentions(each, amount)), None)
    if not share or mentions(cue("share").sub("", text), amount):
        return None
    percent = re.search(r"(\d+)(?:%| percent)", share)
    return int(percent[1]) if percent else 50


def _taken_from(amount: str, sentence: str) -> str | None:
    """A deduction from the amount. None if there is none, or the amount is what it leaves."""
    for deduction in cue("deduction").finditer(sentence):
        start, end = deduction.span()
        before, source = (
            sentence[max(0, start - 200) : start],
            cue("taken_from").match(sentence[end : end + 80]),
        )
        last = [number for number in numbers_in(before) if number.is_money][-1:]
        if source and amounts_in(source[0]):
            if mentions(source[0], amount):
                return deduction[0]
        elif last and {last[0].size} == numbers(amount) and not has("net", before[last[0].span[1] :]):
            return deduction[0]
    return None
