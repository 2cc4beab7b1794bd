"""Text from an agent that the database can hold."""

from typing import Annotated

from pydantic import AfterValidator


def _storable(text: str) -> str:
    # JSON can carry half of a surrogate pair, which SQLite cannot take.
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ValueError("the text is not valid Unicode") from None
    return text


Text = Annotated[str, AfterValidator(_storable)]
