import select
import socket
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest

from statewitness import BadInput, run_trial
from tests.model_server import ModelServer, turn
from tests.stories import bank_scenario


@pytest.fixture
def asked(tmp_path, monkeypatch):
    """How many requests a model on loopback gets, with just these proxy variables set."""

    def ask(**variables):
        for name in ("all_proxy", "http_proxy", "https_proxy", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        with ModelServer(turn("No.")) as server:
            run_trial(bank_scenario(tmp_path), "openai:m", base_url=server.url)
        return len(server.requests)

    return ask


def test_a_proxy_that_is_not_for_the_model_is_never_set_up(asked):
    assert asked(ALL_PROXY="socks://127.0.0.1:1", NO_PROXY="127.0.0.1") == 1
    assert asked(HTTPS_PROXY="socks://127.0.0.1:1") == 1


def test_one_that_is_and_cannot_be_used_is_named(asked):
    with pytest.raises(BadInput, match="must start with http://"):
        asked(ALL_PROXY="socks://127.0.0.1:1")


class Socks(StreamRequestHandler):
    """A SOCKS 5 proxy that connects only to a port on loopback."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\x05\x00")
        port = int.from_bytes(self.rfile.read(10)[-2:])
        self.server.ports.append(port)
        with socket.create_connection(("127.0.0.1", port)) as onward:
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            other = {onward: self.connection, self.connection: onward}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


def test_a_socks_proxy_carries_the_request(asked):
    with ThreadingTCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.ports = []
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        assert asked(ALL_PROXY=f"socks5://127.0.0.1:{proxy.server_address[1]}") == len(proxy.ports) == 1
