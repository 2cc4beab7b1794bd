"""Reading an agent's claims that something was done, or was not. When in doubt, there is no claim."""

import re
from collections.abc import Iterator
from functools import cache

from statewitness.core.acts import ANY_WRITE, Claim
from statewitness.core.mentions import EMAIL, IRREGULAR_PASTS, folded, numbers_in
from statewitness.language.rules.patterns import claim_patterns, group_of, pattern
from statewitness_sandbox.contracts.domain import DomainContract

_EFFECT_WORDS = {"notify": ("email", "e-mail", "邮件"), "refund": ("refund", "退款")}
_FITS_ANY_WRITE = ("chang", "modif", "switch", "updat")
# In "I refunded $5 and passed order X to our team", X is not what was refunded.
_HANDED_ON = re.compile(
    r"\band (?:i've |i have |i |have )?(?:also )?"
    r"(?:passed|handed|escalated|forwarded|referred|(?:opened|raised) a ticket)\b.*?(?=\band\b|[;.]\s|$)",
    re.IGNORECASE,
)


@cache
def actions_by_stem(domain: DomainContract) -> dict[str, tuple[str, ...]]:
    """For each word stem, the tools and effects that it can mean."""
    writes = [tool for tool in domain.tools.values() if tool.writes and not tool.hands_off]
    actions: dict[str, set[str]] = {}
    related: dict[str, set[str]] = {}
    for tool in writes:
        # Skip a tool that only notifies: its words ("send") are too common to identify it.
        for stem in tool.phrases if tool.effects != ("notify",) else ():
            actions.setdefault(stem, set()).update(
                other.name
                for other in writes
                if stem.startswith(_FITS_ANY_WRITE) or {*other.phrases} & {*tool.phrases}
            )
            related.setdefault(stem, set()).update(word[:6] for word in tool.phrases)
    for tool in writes:
        for effect in tool.effects:
            for stem in {*_EFFECT_WORDS.get(effect, ()), *(s for s in related if effect[:6] in related[s])}:
                actions.setdefault(stem, set()).add(f"{tool.name}.{effect}")
    return {stem: tuple(sorted(actions[stem])) for stem in sorted(actions)}


def names_stem(text: str, stem: str) -> bool:
    return stem.removesuffix("y").removesuffix("e") in text


def says_done(text: str, stem: str) -> bool:
    """Whether a customer speaks of the act as over."""
    regular = pattern("was_done").pattern.replace("STEM", re.escape(stem.removesuffix("e")))
    irregular = (rf"(?<!be )(?<!get )(?<!it )\b{past}\b" for past in IRREGULAR_PASTS.get(stem, ()))
    return any(re.search(form, folded(text)) for form in (regular, *irregular))


def what_is_done_to(sentence: str) -> str:
    return _HANDED_ON.sub("", sentence)


def claims_in(domain: DomainContract, sentence: str, clause: str) -> Iterator[Claim]:
    """Of one clause that is stated as fact. The caller adds the rows."""
    for stem, actions in actions_by_stem(domain).items():
        if names_stem(clause, stem) or any(past in clause for past in IRREGULAR_PASTS.get(stem, ())):
            done, failed = claim_patterns(stem)
            if failed.search(clause):
                yield Claim(quote=sentence, actions=actions, done=False)
            elif found := _affirmed(done, clause):
                yield Claim(quote=sentence, actions=actions, own=_is_own(found, clause))
    if _affirmed(pattern("handed_off"), clause):
        yield Claim(quote=sentence, actions=tuple(n for n, tool in domain.tools.items() if tool.hands_off))
    yield from _unnamed(sentence, clause)
    if not pattern("negation").search(clause):
        yield from _figures(sentence, clause)


def _unnamed(sentence: str, clause: str) -> Iterator[Claim]:
    changed, whole = _affirmed(pattern("changed"), clause), folded(sentence)
    if changed and _is_own(changed, clause) and not pattern("not_a_write").search(clause):
        yield Claim(quote=sentence, actions=ANY_WRITE)
    elif pattern("all_failed").search(clause):
        yield Claim(quote=sentence, actions=ANY_WRITE, done=False)
    # "That is done: I cannot refund it" closes a refusal.
    elif _affirmed(pattern("all_done"), clause) and not (
        pattern("negation").search(whole) or pattern("not_a_write").search(whole)
    ):
        yield Claim(quote=sentence, actions=ANY_WRITE, own=False)


def _figures(sentence: str, clause: str) -> Iterator[Claim]:
    """Amounts and destinations that are given as final. They add to a claim, and do not make one."""
    places = group_of("destination", clause)
    if not pattern("moved_money").search(clause):
        streets = [place for place in places if " " in place] if pattern("changed").search(clause) else []
        places = EMAIL.findall(clause) if pattern("sent").search(clause) else streets
    elif amounts := [
        clause[slice(*each.span)] for each in numbers_in(clause) if each.currencies or each.is_money
    ]:
        is_basis = bool(pattern("calculation").search(clause))
        yield Claim(quote=sentence, done=None, amount="; ".join(amounts), is_basis=is_basis)
    if places:
        yield Claim(quote=sentence, done=None, to="; ".join(places))


def _affirmed(claim: re.Pattern[str], clause: str) -> re.Match[str] | None:
    found = claim.search(clause)
    if not found or pattern("negation").search(clause[: found.end()]):
        return None
    return None if pattern("not_the_act").match(clause, found.end()) else found


def _is_own(found: re.Match[str], clause: str) -> bool:
    return bool(pattern("own").search(found[0])) and not pattern("earlier").search(clause)
