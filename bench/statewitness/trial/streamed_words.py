"""The words of a turn that is still being streamed."""

import re

_TO_LAST_SENTENCE_END = re.compile(r".*(?:[.!?:…][\"'”’)*_]*(?:\s|\Z)|[。！？：\n])", re.DOTALL)


class StreamedWords:
    def __init__(self) -> None:
        self.text = ""
        self._taken = 0

    def take_sentences(self) -> str:
        """The whole sentences not yet taken. Half a sentence waits, since it may mean the opposite."""
        found = _TO_LAST_SENTENCE_END.match(self.text, self._taken)
        return self._take(found.end() if found else self._taken)

    def take_rest(self) -> str:
        return self._take(len(self.text))

    def followed_by(self, last_words: str) -> str:
        """The whole turn."""
        return f"{_joined(self.text)}\n{last_words}".strip() if self.text else last_words

    def _take(self, end: int) -> str:
        words, self._taken = self.text[self._taken : end], end
        return _joined(words).strip()


def _joined(text: str) -> str:
    """A JavaScript server may send the two halves of an emoji in two events."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
