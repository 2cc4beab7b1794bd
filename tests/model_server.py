"""A Chat Completions server on loopback that answers from a script."""

import gzip
import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 200, "completion_tokens": 20, "total_tokens": 220}


@dataclass
class Answer:
    """`body` is sent as JSON unless it is text. The default header keeps the client's retries quick."""

    body: object
    status: int = 200
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})
    blank_lines: int = 0
    """Sent ahead of the body, a hundred a second."""


DROPPED = Answer(None)
"""The connection is closed with no answer."""


def call(name, arguments, id="call_1", **extra):
    """`arguments` go out exactly as given."""
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}, **extra}


def turn(content=None, *calls, finish="stop", usage=USAGE, **extra):
    message = {"role": "assistant", "content": content, "tool_calls": list(calls), **extra}
    return Answer({"choices": [{"finish_reason": finish, "message": message}], "usage": usage})


class ModelServer(ThreadingHTTPServer):
    """A context manager. Requests take the answers of `script` in order, and the last answer repeats.

    An answer may be a function of the request.
    """

    request_queue_size = 128

    def __init__(self, *script):
        super().__init__(("127.0.0.1", 0), _Request)
        self.script = list(script)
        self.requests = []
        self.authorizations = []
        self.paths = []
        self.headers = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def answer_to(self, request):
        script = self.script
        answer = script.pop(0) if len(script) > 1 else script[0]
        return answer(request) if callable(answer) else answer

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Request(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.authorizations.append(self.headers["Authorization"])
        self.server.paths.append(self.path)
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        answer = self.server.answer_to(request)
        if answer is DROPPED:
            return
        body = (answer.body if isinstance(answer.body, str) else json.dumps(answer.body)).encode()
        body = gzip.compress(body) if answer.headers.get("Content-Encoding") == "gzip" else body
        self.send_response(answer.status)
        for name, value in {"Content-Type": "application/json", **answer.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(answer.blank_lines + len(body)))
        self.end_headers()
        with suppress(ConnectionError):  # the client may have given up
            for _ in range(answer.blank_lines):
                self.wfile.write(b"\n")
                time.sleep(0.01)
            self.wfile.write(body)

    def log_message(self, *_):
        pass
