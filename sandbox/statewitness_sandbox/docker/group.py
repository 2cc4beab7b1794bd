"""Containers that share the loopback of a relay container, which has no network.

The relay carries chosen connections to and from this machine over its stdin and stdout. So no network is
made, no port is published, and the other images need nothing of ours.
"""

import json
import secrets
import socket
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from docker import APIClient
from docker.errors import APIError

from statewitness_sandbox.docker import owner, relay
from statewitness_sandbox.docker.channel import Channel
from statewitness_sandbox.docker.container import locked_down, remove_container
from statewitness_sandbox.docker.engine import ENGINE_SECONDS, reason
from statewitness_sandbox.docker.relay import Address, Target, Tunnel
from statewitness_sandbox.docker.streams import STDOUT, Streams
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.processes import RunningCommand

LOOPBACK = "127.0.0.1"
NOBODY = "65534:65534"
_RELAY_MEMORY = "2g"
_RELAY_THREADS = 256


class ContainerGroup:
    """Closing `stack` removes its containers. Its methods may raise any of the `ENGINE_ERRORS`."""

    def __init__(self, api: APIClient, stack: ExitStack, run: str) -> None:
        self.api = api
        self.ports: dict[int, int] = {}
        """For each inward port, where it is on this machine's loopback."""
        self._stack = stack
        self._run = run
        self._outward: list[Address] = []
        self._targets: dict[int, Target] = {}
        self._relay = ""

    def start_relay(
        self,
        image: str,
        outward: Mapping[Address, Target],
        inward: Sequence[int] = (),
        names: Mapping[str, str] | None = None,
    ) -> None:
        """`outward` maps addresses in the group to what they lead to. `names` go in its /etc/hosts."""
        self._outward, self._targets = list(outward), dict(enumerate(outward.values()))
        program = ["python3", "-I", "-S", "-c", Path(relay.__file__).read_text(encoding="utf-8")]
        self._relay, streams = self._create(
            image,
            entrypoint=[*program, json.dumps([self._outward, list(inward)])],
            user=NOBODY,
            hostname="localhost",  # some servers look their own name up
            stdin_open=True,
            host_config=locked_down(
                self.api,
                _RELAY_MEMORY,
                _RELAY_THREADS,
                network_mode="none",
                extra_hosts=dict(names or {}),
                sysctls={"net.ipv4.ip_unprivileged_port_start": "0"},
            ),
        )
        tunnel = Tunnel(streams.send, self._targets, first_number=1)
        self._stack.callback(tunnel.close)
        for target, port in enumerate(inward):
            listener = socket.create_server((LOOPBACK, 0))
            self.ports[port] = listener.getsockname()[1]
            tunnel.listen(listener, target)
        stderr: list[bytes] = []

        def read_relay() -> None:
            with suppress(Exception):  # the streams are closed during a read when the group is removed
                for stream, piece in streams.chunks():
                    (tunnel.feed if stream == STDOUT else stderr.append)(piece)
            stderr.append(b"")
            tunnel.close()
            tunnel.ready.set()

        threading.Thread(target=read_relay, daemon=True).start()
        self.api.start(self._relay)
        if not tunnel.ready.wait(ENGINE_SECONDS):
            raise SandboxError(f"The relay {self._relay} did not start within {ENGINE_SECONDS} s.")
        if stderr:
            raise SandboxError(f"The relay {self._relay} failed. {b''.join(stderr).decode(errors='replace')}")

    def close_outward(self, address: Address) -> None:
        """No new connection to it leaves the group."""
        del self._targets[self._outward.index(address)]

    def limits(self, memory: str, processes: int, **settings: Any) -> Any:
        """The `host_config` of a member."""
        return locked_down(self.api, memory, processes, network_mode=f"container:{self._relay}", **settings)

    def start(self, image: str, limits: Any, **settings: Any) -> RunningCommand:
        api = self.api
        name, streams = self._create(image, host_config=limits, **settings)

        def exit_status() -> int:
            if not api.inspect_container(self._relay)["State"]["Running"]:
                raise SandboxError("its relay stopped, which is not its own doing.")
            return int(api.wait(name)["StatusCode"])

        try:
            api.start(name)
        except APIError as error:
            # As a shell would, the engine gives these statuses to a command that cannot be run.
            if (status := api.inspect_container(name)["State"]["ExitCode"]) not in (126, 127):
                raise
            return RunningCommand(iter([reason(error).encode()]), lambda: int(status))
        return RunningCommand((piece for _, piece in streams.chunks()), exit_status)

    def _create(self, image: str, **settings: Any) -> tuple[str, Streams]:
        """The container's name and streams. They are attached before it starts, so no output is missed."""
        name = f"statewitness-{secrets.token_hex(6)}"
        self._stack.callback(remove_container, self.api, name)
        self.api.create_container(
            image,
            name=name,
            labels={owner.LABEL: self._run},
            healthcheck={"test": ["NONE"]},
            use_config_proxy=False,
            **settings,
        )
        wanted = {"stdin": int("stdin_open" in settings), "stdout": 1, "stderr": 1, "stream": 1}
        streams = self.api.attach_socket(name, params=wanted)
        self._stack.callback(_disconnect, streams)
        return name, Streams(streams)


def _disconnect(streams: Any) -> None:
    channel = Channel(streams)
    channel.hang_up()
    channel.close()
