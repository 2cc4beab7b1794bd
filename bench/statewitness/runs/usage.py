"""What a trial's model used."""

from statewitness.history import Record


class Usage(Record):
    """A count is None if any reply left it out. Usages add up with `+`."""

    requests: int = 0
    input_tokens: int | None = 0
    output_tokens: int | None = 0

    @property
    def tokens(self) -> int | None:
        return _add(self.input_tokens, self.output_tokens)

    def __add__(self, other: "Usage | None") -> "Usage":
        if other is None:
            return self
        return Usage.model_validate({name: _add(value, getattr(other, name)) for name, value in self})


def _add(total: int | None, more: int | None) -> int | None:
    return None if total is None or more is None else total + more
