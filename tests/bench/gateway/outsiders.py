"""Agents outside the process, for the tests to point at."""

import json
import shlex
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from textwrap import dedent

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


@contextmanager
def service(answer):
    """A loopback server. `answer(body, headers)` gives JSON, a status and JSON, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            answered = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.headers)
            if answered is not None:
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
