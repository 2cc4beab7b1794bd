"""Output streams on which an unencodable character or a closed pipe does not change the exit status."""

import io
from typing import Any, TextIO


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
    stream.reconfigure(errors="backslashreplace")
    if stream.isatty():
        return stream
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(pipe, stream.encoding, stream.errors, line_buffering=True)
