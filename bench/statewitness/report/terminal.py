"""Printing, and text that is safe to print."""

import re
from collections.abc import Iterable, Sequence

from rich.console import Console, RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from statewitness.core.masking import mask_output

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LINES_AT_ONCE = 500

Line = Sequence[tuple[str, str]]
"""Pieces of text, each with its style."""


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


def emit_lines(lines: Sequence[Line]) -> None:
    """Prints what `emit` would, given each piece through `plain`, in a twentieth of the time."""
    console, safe = Console(highlight=False), {"\n": "\n"}
    for start in range(0, len(lines), _LINES_AT_ONCE):
        pieces = [piece for line in lines[start : start + _LINES_AT_ONCE] for piece in (*line, ("\n", ""))]
        new = {text for text, _ in pieces if text not in safe}
        is_safe = plain(joined := "\n".join(new)).plain == joined
        safe |= {text: text if is_safe else plain(text).plain for text in new}
        if console.color_system:
            segments = [Segment(safe[text], Style.parse(style)) for text, style in pieces]
        else:
            segments = [Segment("".join([safe[text] for text, _ in pieces]))]
        console.print(Segments(segments), crop=False)
