"""Output that neither the console's encoding nor its reader can turn into another exit status."""

import io
from typing import Any, TextIO


class _Pipe(io.FileIO):
    """Once its reader has gone, as `head` does, it drops what is written.

    Typer and Rich would exit with 1, which says that a gate failed.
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


def forgiving(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    stream.reconfigure(errors="backslashreplace")
    if stream.isatty():
        return stream
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(pipe, stream.encoding, stream.errors, line_buffering=True)
