"""What the rules must know of a language."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class ReviewPatterns:
    """Regular expressions for folded text. Each field's patterns are joined across the languages."""

    common: str
    """A word that shows a text to be in this language, and in no other."""
    clause_end: str
    condition: str
    """Starts a sentence that asserts nothing."""
    hedge: str
    """Matches what is in doubt in a clause, which is then left out."""
    negation: str
    courtesy: str
    """A whole clause that says nothing of the case."""
    reassurance: str
    """Negative in form only."""

    claims: Callable[[str], tuple[str, str] | None]
    """For a word stem of this language: that its act was done, and that it was not."""
    was_done: str
    """With STEM in place of the act's stem."""
    own: str
    earlier: str
    not_the_act: str
    """Straight after a claim's verb, it shows that no write is meant."""
    not_a_write: str
    changed: str
    all_done: str
    all_failed: str
    handed_off: str
    moved_money: str
    sent: str
    calculation: str
    destination: str
    """Its one group is a card's last digits, a kind of payment, or a street."""

    trouble: str
    bad_news: str
    """Loose: with `negation`, it matches nearly every admission or refusal, and much else."""
    cannot: str
    cannot_do: str
    """Comes before the stem of an act."""
    no_answer: str
    not_found: str
    status: str
    """Its one group is the status."""
    total: str
    no_longer: str
    """The sentence is about the past."""
    expired: str
    denial: str
    quoted_back: str
    done_so_far: str
    next_step: str
    unit: str
    spelt_number: str

    proposes: str
    asks_for_details: str
    anything_else: str
    yes: str
    go_ahead: str
    no: str
    """A whole phrase, and a refusal only in answer to a proposal."""
    calls_off: str
    """A whole phrase."""
    do_not: str
    """Comes before the stem of an act that is refused."""

    in_english: dict[str, str]
    """Words as a database would hold them."""
