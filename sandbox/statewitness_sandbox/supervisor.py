"""Runs a command, and when it ends kills every process that it started.

This script uses only the standard library. It writes the command's output to stderr, and the exit status to
stdout. It kills the command when stdin closes, which means that the trial is over or the run has died.

Its first argument is empty, or the descriptor of a socket to give the command as its stdin and stdout.
"""

import ctypes
import os
import signal
import sys
import threading
from contextlib import suppress

_SET_CHILD_SUBREAPER = 36


def main(channel: str, command: list[str]) -> None:
    if sys.platform == "linux":
        # Adopt orphaned descendants, even those that have left the command's session.
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    streams = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0), (os.POSIX_SPAWN_DUP2, 2, 1)]
    if channel:
        os.set_inheritable(int(channel), False)
        streams = [(os.POSIX_SPAWN_DUP2, int(channel), 0), (os.POSIX_SPAWN_DUP2, int(channel), 1)]
    try:
        child = os.posix_spawnp(
            command[0], command, os.environ, file_actions=streams, setsid=True, setsigdef=[signal.SIGPIPE]
        )
    except OSError as error:
        print(f"{command[0]} cannot be started: {error.strerror}.", file=sys.stderr)
        print(127)
        return
    if channel:
        os.close(int(channel))

    def kill(*_: object) -> None:
        with suppress(OSError):
            os.killpg(child, signal.SIGKILL)

    signal.signal(signal.SIGTERM, kill)
    threading.Thread(target=lambda: kill(os.read(0, 1)), daemon=True).start()
    while (ended := os.wait())[0] != child:
        pass
    kill()
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)
            _kill_orphans()
            os.wait()
    print(os.waitstatus_to_exitcode(ended[1]))


def _kill_orphans() -> None:
    """Kill every child of this process."""
    for pid in filter(str.isdecimal, os.listdir("/proc")):  # noqa: PTH208 (pathlib is slow to import)
        with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as stat:  # noqa: PTH123
            if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                os.kill(int(pid), signal.SIGKILL)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
