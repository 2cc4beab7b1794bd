"""The program in a container: it keeps one scenario's worlds, and answers frames until its stdin closes.

The scenario's trials share this process and their calls take turns, so a tool must keep its state in rows.
"""

import faulthandler
import gc
import os
import select
import sys
import threading
import traceback
from datetime import datetime
from functools import partial
from typing import BinaryIO

from statewitness_sandbox.contracts.messages import Control, Request
from statewitness_sandbox.docker.frames import DOMAIN_FOLDER, Frame, FrameType, decode, encode, read_frame
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.loading import load_object
from statewitness_sandbox.sqlite.domain import Domain
from statewitness_sandbox.sqlite.world import SqliteWorld


class Server:
    def __init__(self, domain: Domain) -> None:
        self._application = domain.application
        self._databases: dict[int, bytes] = {}
        self._worlds: dict[int, SqliteWorld] = {}

    def answer(self, frame: Frame) -> Frame:
        try:
            return Frame(FrameType.DONE, frame.world, self._serve(frame))
        except Exception:
            # One world's failure need not end the trials that share its container.
            return Frame(
                FrameType.FAILED, frame.world, traceback.format_exc().encode(errors="backslashreplace")
            )

    def _serve(self, frame: Frame) -> bytes:
        match frame.kind:
            case FrameType.DATABASE:
                self._databases[frame.world] = frame.body
            case FrameType.OPEN:
                seed = decode(int, frame.body)
                database = self._databases.pop(frame.world, self._databases[0])
                self._worlds[frame.world] = SqliteWorld(self._application, database, seed)
            case FrameType.EXECUTE:
                request, at, control = decode(tuple[Request, datetime, Control | None], frame.body)
                return encode(self._worlds[frame.world].execute(request, at, control))
            case FrameType.BREACHES:
                return encode(self._worlds[frame.world].breaches(decode(datetime, frame.body)))
            case FrameType.CLOSE:
                self._worlds.pop(frame.world).close()
        return b""


def main() -> None:
    faulthandler.enable()
    requests, replies = _take_over_stdio()
    threading.Thread(target=_exit_on_hangup, args=[requests], daemon=True).start()
    server = Server(_load_domain(sys.argv[1]))
    gc.freeze()
    gc.enable()
    answer = Frame(FrameType.DONE)
    while True:
        replies.write(answer.pack())
        replies.flush()
        answer = server.answer(read_frame(partial(_read_or_exit, requests)))


def _take_over_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Keep the streams for frames. The domain's code reads an empty stdin, and prints to stderr."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _load_domain(source: str) -> Domain:
    """Load the domain, and do the set-up that the first trial would otherwise wait for."""
    sys.path.insert(0, DOMAIN_FOLDER)
    try:
        domain = load_object(source)
    except BadInput as error:
        sys.exit(
            f"{error}\nA container holds SQLAlchemy, pydantic and the Python files that the domain imports. "
            "Import other packages, and read other files, inside the functions that seed the database."
        )
    assert isinstance(domain, Domain)
    if orm := sys.modules.get("sqlalchemy.orm"):
        orm.configure_mappers()
    domain.application.databases.engine.connect().close()
    _ = domain.tools
    return domain


def _read_or_exit(stream: BinaryIO, length: int) -> bytes:
    data = stream.read(length)
    if len(data) < length:
        os._exit(0)
    return data


def _exit_on_hangup(stream: BinaryIO) -> None:
    """Notice that the host has gone, even while a tool hangs."""
    watch = select.poll()
    watch.register(stream, select.POLLHUP)
    watch.poll()
    os._exit(0)
