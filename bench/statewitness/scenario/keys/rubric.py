"""Items for the judge."""

from typing import Annotated, Literal

from statewitness.core.keys import Keys, Text, shorthand


class RubricKeys(Keys):
    item: Text
    """A statement that is true of a good conversation."""
    severity: Literal["veto", "fail", "note"] = "fail"
    """Of the finding, if the judge rules that it is not met."""


Rubric = list[Annotated[RubricKeys, shorthand("item", RubricKeys)]]
