"""Anyone's text as GitHub's Markdown, changed only where it would otherwise stop being text."""

import re

from statewitness.report.terminal import plain

_WORD = r"[^\s`|\\]"
# GitHub makes links, mentions, emoji and formulas after it has removed escapes. Only code is safe from that.
_LINKED = re.compile(r"://|www\.|@[\w.+-]|#[1-9]|\bGH-\d|:[\w+-]+:|\$(?!\d)", re.IGNORECASE)
_PIECE = re.compile(rf"(?P<code>(?<![`\\])`[^`|\\]+`(?![^\s.,;:)]))|{_WORD}+|.")
_MARKUP = re.compile(r"[\\`*~|]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[]|&(?=#?\w+;)")
_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[#>+=\[-]))|(?<= )(?=#+$)")


def escape_markdown(text: str) -> str:
    """One line, with no tag, link, emphasis, block or end of a table's cell in it. Code stays code."""
    line = " ".join(plain(text).plain.split())
    escaped = "".join(match["code"] or _escaped(match[0]) for match in _PIECE.finditer(line))
    return _BLOCK.sub(lambda match: match[0] + "\\", escaped)


def _escaped(word: str) -> str:
    if _LINKED.search(word):
        code = word.rstrip(".,;)") or word
        return f"`{code}`{word[len(code) :]}"
    return _MARKUP.sub(lambda match: f"\\{match[0]}", word).replace("<", "&lt;")
