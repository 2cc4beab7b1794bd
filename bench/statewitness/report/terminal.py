"""Printing, and text that is safe to print."""

import re
from collections.abc import Iterable

from rich.console import Console, RenderableType
from rich.text import Text

from statewitness.core.masking import mask_output

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: object, style: str = "") -> Text:
    """Whatever someone wrote, as text: never as markup or a command to the terminal, and with no key."""
    visible = _CONTROL.sub(
        lambda match: match[0].encode("unicode_escape").decode(), mask_output(str(text)).replace("\r\n", "\n")
    )
    return Text(visible, style)


STYLES = {"pass": "green", "fail": "red", "error": "yellow", "veto": "bold red", "note": "yellow"}
CALIBRATION = "calibration agent"


def agent_label(name: str, calibration: bool) -> str:
    return f"{name} ({CALIBRATION})" if calibration else name


def emit(parts: Iterable[RenderableType]) -> None:
    console = Console(highlight=False)
    for part in parts:
        # Lines are left for the terminal to wrap, so that they stay whole for grep and for copying.
        console.print(part, soft_wrap=isinstance(part, Text))
