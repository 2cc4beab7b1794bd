"""The label that marks a container as ours, and says which run it belongs to."""

import os
import secrets
import socket

LABEL = "statewitness.run"
"""Set on containers only. A label on the image would pass to any container that a user starts from it."""


def new_run() -> str:
    return f"{socket.gethostname()}/{os.getpid()}/{secrets.token_hex(4)}"


def is_alive(run: str) -> bool | None:
    """Whether the run's process exists, or None if this host cannot tell."""
    host, _, rest = run.partition("/")
    pid = rest.partition("/")[0]
    # On Windows, signal 0 is Ctrl-C rather than a question.
    if host != socket.gethostname() or not pid.isdecimal() or os.name != "posix":
        return None
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass  # It exists, and is another user's.
    return True
