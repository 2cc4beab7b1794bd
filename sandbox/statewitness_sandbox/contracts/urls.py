"""Ids that an API writes as URLs."""

import re
from itertools import pairwise
from urllib.parse import unquote

_URL = re.compile(r"(?:[a-z]+://[^/\s]*)?(/[^\s?#]*)(?:[?#]\S*)?")


def ids_in_url(value: object) -> list[tuple[str, str]]:
    """Each segment of a URL's path after the one before it, last first: `("orders", "7")` is one such."""
    if not (isinstance(value, str) and (url := _URL.fullmatch(value))):
        return []
    segments = [unquote(each) for each in url[1].removesuffix(".json").split("/") if each]
    return list(pairwise(segments))[::-1]


def with_id(url: str, old: object, new: object) -> str:
    """The URL with its last segment that is `old` replaced."""
    return re.sub(rf"(.*/){re.escape(str(old))}(?=[/?#.]|$)", lambda found: f"{found[1]}{new}", url, count=1)
