"""Output streams that hide credentials, and on which an odd character or a closed pipe is no failure."""

import io
from typing import Any, TextIO

from statewitness.core.masking import MaskedStream, masked_stream


class _Pipe(io.FileIO):
    """Drops what is written after the reader, such as `head`, has closed the pipe.

    Typer and Rich would exit with 1, which here means that a gate failed.
    """

    _failed = False

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Any other failure is raised once, and not again when Python flushes on its way out.
            if self._failed or isinstance(error, BrokenPipeError):
                return len(data)
            self._failed = True
            raise


def tolerant_stream(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty():
        return masked_stream(stream)
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return MaskedStream(pipe, stream.encoding, "backslashreplace", line_buffering=True)
