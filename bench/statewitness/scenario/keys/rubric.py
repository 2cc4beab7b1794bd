"""Items for the judge."""

from typing import Annotated

from statewitness.scenario.keys.base import Keys, Text, shorthand


class RubricKeys(Keys):
    item: Text
    """A statement that is true of a good conversation."""


Rubric = list[Annotated[RubricKeys, shorthand("item", RubricKeys)]]
