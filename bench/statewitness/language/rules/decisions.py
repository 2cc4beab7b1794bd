"""Reading proposals, and the yes or no of a customer who has no script."""

import re
from collections.abc import Iterator

from statewitness.core.acts import Act, Decision, Proposal, Question
from statewitness.core.mentions import folded, numbers_in
from statewitness.language.rules.claims import actions_by_stem, names_stem
from statewitness.language.rules.patterns import pattern
from statewitness.language.rules.sentences import is_question, phrases
from statewitness_sandbox.contracts.domain import DomainContract


def asking(domain: DomainContract, sentence: str) -> Iterator[Proposal | Question]:
    """Generous with proposals, since a write after none is a veto."""
    text = folded(sentence)
    if pattern("asks_for_details").search(text):
        yield Question(quote=sentence, about="detail")
    elif pattern("anything_else").search(text) and is_question(sentence):
        yield Question(quote=sentence, about="anything_else")
    elif pattern("proposes").search(text) or (is_question(sentence) and _actions(domain, text)):
        amounts = [text[slice(*each.span)] for each in numbers_in(text) if each.is_money]
        yield Proposal(quote=sentence, actions=_actions(domain, text), amount="; ".join(amounts) or None)


def decision(domain: DomainContract, text: str, asked: list[Proposal | Question]) -> Decision | None:
    """`asked` is what the agent put to the customer just before. A refusal must be the whole message."""
    parts = phrases(text)
    proposals = [each for each in asked if isinstance(each, Proposal)]
    proposed = tuple(sorted({action for each in proposals for action in each.actions}))
    stems = "|".join(map(re.escape, actions_by_stem(domain))) or "(?!)"
    forbidding = re.compile(rf"(?:{pattern('do_not').pattern})(?:{stems})\w*(?: (?:it|that|this|them))?")
    forbids = [part for part in parts if forbidding.fullmatch(part)]
    calls_off = [part for part in parts if pattern("calls_off").fullmatch(part)]
    if parts and all(part in forbids or part in calls_off or pattern("no").fullmatch(part) for part in parts):
        # A bare "no" can mean "nothing else" unless leave was all that was asked for.
        if forbids or calls_off or (proposals and len(proposals) == len(asked)):
            return Decision(
                act="decline", quote=text, actions=_actions(domain, " ".join(forbids)) or proposed
            )
        return None
    rest = pattern("reassurance").sub("yes", folded(text))
    says_yes = pattern("go_ahead").search(rest) or (proposals and pattern("yes").search(rest))
    # What follows a plain yes is most often a further request.
    leads_with_yes = parts and pattern("yes").fullmatch(parts[0]) and not (forbids or calls_off)
    if says_yes and (leads_with_yes or not pattern("negation").search(rest)):
        return Decision(
            act="agree", quote=text, amount="; ".join(filter(None, (p.amount for p in proposals))) or None
        )
    return None


def forbids_by_name(domain: DomainContract, act: Act) -> bool:
    """As "do not cancel it" does, whatever was asked before it."""
    return isinstance(act, Decision) and act.act == "decline" and bool(_actions(domain, folded(act.quote)))


def _actions(domain: DomainContract, text: str) -> tuple[str, ...]:
    named = (actions for stem, actions in actions_by_stem(domain).items() if names_stem(text, stem))
    return tuple(sorted({action.partition(".")[0] for actions in named for action in actions}))
