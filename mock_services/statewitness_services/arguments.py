"""The types of the tools' arguments."""

from typing import Annotated

from pydantic import Field, StringConstraints, WithJsonSchema

# Any constraint makes pydantic refuse a lone surrogate, which SQLite cannot store. The limits stay out
# of the schemas: no sane call meets them, and a model pays for the schemas on every turn.
_PLAIN = WithJsonSchema({"type": "string"})

Id = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100), _PLAIN]
Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), _PLAIN]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000), _PLAIN]
Positive = Annotated[int, Field(ge=1)]
