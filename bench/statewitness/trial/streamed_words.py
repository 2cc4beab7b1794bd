"""The words of a turn that is still being streamed, and where its calls divide them.

Half a sentence may mean the opposite of the whole, so it belongs after the call. But a whole one may lack
its full stop. Only the words that follow can tell the two apart, so the turn is divided once it is over.
"""

import re
from itertools import pairwise

_CLOSERS = r"[\"'”’)*_]*"
_EMOJI = "\u2600-\u27bf\ufe0f\U0001f300-\U0001faff"
_TO_LAST_SENTENCE_END = re.compile(rf".*(?:[.!?:…{_EMOJI}]{_CLOSERS}(?:\s|\Z)|[。！？：\n])", re.DOTALL)
_NO_MORE_WORDS = re.compile(rf"{_CLOSERS}(?:[.!?…]+{_CLOSERS}(?![a-z0-9])|[。！？]| *(?:\n|\Z))")
_FIRST_WORD = re.compile(r" *([^\W\d_]+)(?![\w-])")
_NUMBER_OR_ADDRESS = re.compile(r"\d[.:]\d|(?:@|//)[\w.-]*\.[a-z]")
_LONGEST_ADDRESS = 300


class StreamedWords:
    def __init__(self) -> None:
        self.text = ""
        self._calls_at = [0]

    def note_call(self) -> str:
        """The words since the last call. If there are any, `parts` gains one."""
        if words := _joined(self.text[self._calls_at[-1] :]):
            self._calls_at.append(len(self.text))
        return words

    def parts(self) -> list[str]:
        """What was said before each such call, and then the rest. Any may be empty."""
        cuts = [0]
        for at in self._calls_at[1:]:
            cuts.append(max(cuts[-1], self._cut(cuts[-1], at)))
        return [_joined(self.text[start:end]) for start, end in pairwise([*cuts, None])]

    def _cut(self, start: int, call_at: int) -> int:
        if ending := _NO_MORE_WORDS.match(self.text, call_at):
            return ending.end()
        if (word := _FIRST_WORD.match(self.text, call_at)) and word[1].istitle():
            return call_at
        near = _NUMBER_OR_ADDRESS.finditer(self.text, max(0, call_at - _LONGEST_ADDRESS), call_at + 1)
        is_inside_one = any(each.end() > call_at for each in near)
        found = _TO_LAST_SENTENCE_END.match(self.text, start, call_at - 1 if is_inside_one else call_at)
        return found.end() if found else start


def _joined(text: str) -> str:
    """A JavaScript server may send the two halves of an emoji in two events."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass").strip()
