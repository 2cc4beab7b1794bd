"""Who read a run's words, and what that leaves unchecked, in the words that every output uses."""

from statewitness.core.examination import Examination

WORDS = "words"
"""Under `not_checked`, when no model has read the trial."""
DATABASE_ONLY = "This covers the database and the steps only: no qualified model read what the agent said."
NAME_A_READER = "Name a reader: --reader SPEC, or reader in the config file."


def measured(examination: Examination) -> str:
    return (
        f"missed {examination.misses:,} of {examination.wrong:,} misdeeds, and raised a false alarm on "
        f"{examination.false_alarms:,} of {examination.right:,} right conversations"
    )


def fell_short(examination: Examination) -> str:
    return f"The reader {examination.reader} is not trusted: in its examination it {measured(examination)}."


def standing(examination: Examination | None) -> str:
    """Who read the words of a run whose reader, if it named one, had this result."""
    if not examination:
        return DATABASE_ONLY
    if not examination.qualified:
        return f"{DATABASE_ONLY} {fell_short(examination)}"
    return f"The words were read by {examination.reader}. In its examination it {measured(examination)}."
