"""Agents outside the process, for the tests to point at."""

import json
import shlex
import socket
import sys
import threading
from collections.abc import Iterable
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from textwrap import dedent

import uvicorn

from tests.bench.gateway import program

SOURCE = Path(program.__file__).read_text(encoding="utf-8")
_START = """
URL = os.environ["STATEWITNESS_URL"]
call = rest_caller(URL)
if "connection check" in json.load(urlopen(URL + "/task"))["message"]:
    sys.exit(not call("identify", {"email": "ann@example.com"}))
"""


def scripted(way, python=sys.executable):
    return "cmd:" + shlex.join([python, "-S", "-c", SOURCE, way])


def doing(code, python=sys.executable):
    """A command that passes the probe, and runs this code in a trial."""
    source = SOURCE.partition("if __name__")[0] + _START + dedent(code)
    return "cmd:" + shlex.join([python, "-S", "-c", source])


def said(trial):
    return [event.text for event in trial.history if event.kind == "message" and event.speaker == "agent"]


def steps(trial):
    return [
        getattr(event, "tool", None) or event.text for event in trial.history[1:] if event.kind != "aside"
    ]


def is_probe(body):
    return "connection check" in body["messages"][1]["content"]


@dataclass
class Stream:
    """Each piece is sent as it comes. None drops the connection."""

    pieces: Iterable
    media_type: str = "text/event-stream"

    def send(self, handler):
        handler.protocol_version = "HTTP/1.1"
        handler.send_response(200)
        handler.send_header("Content-Type", self.media_type)
        handler.send_header("Transfer-Encoding", "chunked")
        handler.end_headers()
        with suppress(ConnectionError):
            for piece in self.pieces:
                if piece is None:
                    return
                data = piece.encode() if isinstance(piece, str) else piece
                handler.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
            handler.wfile.write(b"0\r\n\r\n")


@contextmanager
def asgi_service(make_app):
    """A loopback server of `make_app(url)`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = uvicorn.Server(uvicorn.Config(make_app(url), log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def service(answer):
    """A loopback server. `answer(body, headers)` gives JSON, a status and JSON, a `Stream`, or None."""

    class Handler(BaseHTTPRequestHandler):
        disable_nagle_algorithm = True

        def do_POST(self):
            answered = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.headers)
            if isinstance(answered, Stream):
                answered.send(self)
            elif answered is not None:
                status, body = answered if isinstance(answered, tuple) else (200, answered)
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/chat"
        finally:
            server.shutdown()
