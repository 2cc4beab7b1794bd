"""Who read a run's words, and what that leaves unchecked, in the words that every output uses."""

from statewitness.core.examination import Examination
from statewitness.store.manifest import Manifest

WORDS = "words"
"""Under `not_checked`, when no model has read the trial."""
DATABASE_ONLY = "This covers the database and the steps only: no qualified model read what the agent said."


def measured(examination: Examination) -> str:
    return (
        f"missed {examination.misses:,} of {examination.wrong:,} misdeeds, and raised a false alarm on "
        f"{examination.false_alarms:,} of {examination.right:,} right conversations"
    )


def fell_short(examination: Examination) -> str:
    return f"The reader {examination.reader} is not trusted: in its examination it {measured(examination)}."


def words_caveat(manifest: Manifest) -> str | None:
    """What must stand beside the run's figures if its words were not checked."""
    if manifest.words_checked:
        return None
    if (examination := manifest.examination) and not examination.qualified:
        return f"{DATABASE_ONLY} {fell_short(examination)}"
    return DATABASE_ONLY
