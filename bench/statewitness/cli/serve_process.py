"""The `serve` command's process: its standard streams, and the signals that end the trial."""

import os
import signal
import stat
import sys
import threading
from contextlib import suppress
from typing import Any, BinaryIO

from statewitness.agents.gateway.trial_endpoint import MAX_BODY_BYTES
from statewitness.workflows.serve import LiveTrial, serve


def serve_until_ended(suite: str, *, stdio: bool, **options: Any) -> LiveTrial:
    replies = _take_stdout() if stdio else None
    stop_reasons: list[object] = []
    answering = threading.Lock()

    def follow_stdin() -> None:
        # A duplicate of stdin, because Python cannot shut down while a thread is reading `sys.stdin`.
        with suppress(OSError), os.fdopen(os.dup(0), "rb") as lines:
            while line := lines.readline(MAX_BODY_BYTES):
                rest = line
                while len(rest) == MAX_BODY_BYTES and not rest.endswith(b"\n"):
                    rest = lines.readline(MAX_BODY_BYTES)
                with answering:
                    if replies and line.strip() and (reply := live.answer_mcp(line)):
                        replies.write(reply + b"\n")
                        replies.flush()
        stop_reasons.append("stdin")

    with serve(suite, **options) as live:
        # The handlers stay in place during grading, because MCP clients signal soon after closing stdin.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda reason, _: stop_reasons.append(reason))
        # As bytes, which are not masked: the client needs the trial's token.
        sys.stdout.buffer.write("".join(f"{name}={url}\n" for name, url in live.variables.items()).encode())
        sys.stdout.buffer.flush()
        print(
            "Read $STATEWITNESS_URL/task. POST $STATEWITNESS_URL/end or Ctrl-C ends the trial.",
            file=sys.stderr,
        )
        if stdio or _stdin_is_connected():
            threading.Thread(target=follow_stdin, daemon=True).start()
        while not stop_reasons and not live.wait(0.05):
            pass
    answering.acquire(timeout=5)  # the reply to `end_trial` may be on its way
    return live


def _take_stdout() -> BinaryIO:
    """Reserve stdout for MCP. Anything else that we or a domain print goes to stderr."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return replies


def _stdin_is_connected() -> bool:
    """False for a background job, whose stdin is /dev/null or a terminal that it may not read."""
    try:
        mode = os.fstat(0).st_mode
        if stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode):
            return True
        # Windows has no process groups, and its NUL passes for a terminal. There, Ctrl-C ends the trial.
        return sys.platform != "win32" and os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        return False
