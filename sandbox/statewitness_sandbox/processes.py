"""Running a command on this machine so that none of its processes outlives us."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

_SUPERVISOR = Path(__file__).with_name("supervisor.py")


@dataclass(frozen=True)
class RunningCommand:
    output: Iterator[bytes]
    """Its stdout and stderr. Ends when it and all its child processes have exited."""
    status: Callable[[], int]
    """Its exit status, once the output has ended. Negative for a signal."""
    stop: Callable[[], None] = lambda: None
    """Kill it, and leave its output to be read to the end."""


@contextmanager
def supervised(
    command: Sequence[str],
    environment: Mapping[str, str],
    folder: Path | None = None,
    channel: int | None = None,
) -> Iterator[RunningCommand]:
    """Kills the whole process tree when the block ends, or when this process dies.

    `channel` is a socket's descriptor. It becomes the command's stdin and stdout, so `output` is only stderr.
    """
    supervisor = subprocess.Popen(
        [sys.executable, "-I", "-S", _SUPERVISOR, "" if channel is None else str(channel), *command],
        pass_fds=[] if channel is None else [channel],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        env=environment,
        cwd=folder,
        start_new_session=True,
    )
    assert supervisor.stdin and supervisor.stdout and supervisor.stderr
    status_pipe = supervisor.stdout
    with supervisor:
        try:
            pieces = iter(partial(supervisor.stderr.read, 65536), b"")
            yield RunningCommand(
                pieces, lambda: int(status_pipe.read() or supervisor.wait()), supervisor.stdin.close
            )
        finally:
            supervisor.stdin.close()
            supervisor.wait()
