import json
import socketserver
import tempfile
import threading
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import docker
import pytest

from statewitness_sandbox.docker import owner


@pytest.fixture
def engine():
    with closing(docker.from_env()) as engine:
        yield engine


@pytest.fixture
def containers_of(engine):
    """One run's containers, as `docker ps -a` lists them."""
    return lambda run: engine.api.containers(all=True, filters={"label": f"{owner.LABEL}={run}"})


@pytest.fixture
def socket_path(monkeypatch):
    """Where DOCKER_HOST points. Not under `tmp_path`, which can be too long for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "engine.sock")
        monkeypatch.setenv("DOCKER_HOST", f"unix://{path}")
        for name in ("STATEWITNESS_BASE_IMAGE", "DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH"):
            monkeypatch.delenv(name, raising=False)
        yield path


class MockEngine(socketserver.ThreadingUnixStreamServer):
    """Answers by the first key of `answers` that is in the path. A value of None never answers."""

    daemon_threads = True

    def __init__(self, path):
        super().__init__(str(path), MockRequest)
        self.requests = []
        self.stopped = threading.Event()
        self.answers = {
            "/version": (200, {"ApiVersion": "1.41", "Version": "20.10", "Os": "linux", "Arch": "amd64"})
        }


class MockRequest(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(f"{self.command} {self.path}")
        answers = (answer for part, answer in self.server.answers.items() if part in self.path)
        answer = next(answers, (404, {"message": "No such image"}))
        if answer is None:
            self.server.stopped.wait()
            return
        self.send_response(answer[0])
        self.end_headers()
        self.wfile.write(json.dumps(answer[1]).encode())

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def mock_engine(socket_path):
    """For what a real engine cannot be made to do without harm to its other users."""
    with MockEngine(socket_path) as server, ExitStack() as stack:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        stack.callback(server.shutdown)
        stack.callback(server.stopped.set)
        yield server
