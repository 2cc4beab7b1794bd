"""Running an agent's command in a locked-down container of the user's image.

It shares the loopback of a relay container that has no network. The relay listens there for the gateway and
for each model endpoint, and carries those connections to the host over its stdin and stdout. So nothing is
mounted, no network is made, and the user's image needs nothing of ours.
"""

import ipaddress
import os
import secrets
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from docker import APIClient
from docker.errors import APIError

from statewitness.agents.gateway import relay
from statewitness.agents.gateway.server import LOOPBACK, Gateway
from statewitness.core.config import load_config, model_hosts
from statewitness.core.options import Options
from statewitness_sandbox import BadInput
from statewitness_sandbox.docker import owner, watchdog
from statewitness_sandbox.docker.base import fetch_base, image_id
from statewitness_sandbox.docker.channel import Channel
from statewitness_sandbox.docker.container import locked_down, remove_container
from statewitness_sandbox.docker.engine import ENGINE_ERRORS, ENGINE_SECONDS, client, connect, reason
from statewitness_sandbox.docker.streams import STDOUT, Streams
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.processes import RunningCommand

_MEMORY = "2g"
_PROCESSES = 256
_KEYS = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "AZURE_OPENAI_API_KEY")


@dataclass(frozen=True)
class _Forward:
    """A host and port that the agent may reach, and the loopback address at which the relay offers it."""

    host: str
    port: int
    relay_host: str

    @property
    def is_named(self) -> bool:
        """A host name can be mapped to the relay, so that the URL and its certificate stay valid."""
        with suppress(ValueError):
            ipaddress.ip_address(self.host)
            return False
        return self.host != "localhost"


def _destination(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return str(parts.hostname), parts.port or (443 if parts.scheme == "https" else 80)


def _forwards(urls: Sequence[str]) -> dict[tuple[str, int], _Forward]:
    """Each host has a loopback address of its own, since many share a port."""
    inside = {"localhost": LOOPBACK, LOOPBACK: LOOPBACK}
    return {
        (host, port): _Forward(host, port, inside.setdefault(host, f"127.0.1.{len(inside)}"))
        for host, port in map(_destination, urls)
    }


class ContainerLauncher:
    def __init__(self, image: str, command: Sequence[str], options: Options) -> None:
        with connect() as engine:
            if not (found := image_id(engine, image)):
                raise BadInput(f"--agent-image: the engine has no image {image}. Build it or pull it first.")
            self.image = found
            self._base = fetch_base(engine, lambda _: None)
            self._version = engine.api.api_version
        self._command = list(command)
        self._run = owner.new_run()
        self._base_url = options.base_url
        self._models = _forwards(model_hosts(options))
        config = load_config(options)
        named = [keys.key_env for keys in [*config.models.values(), *config.agents.values()] if keys.key_env]
        self._keys = [*_KEYS, *named] if self._models else []

    @contextmanager
    def prepare(self) -> Iterator[None]:
        with watchdog.watch(f"{owner.LABEL}={self._run}") as watching:
            try:
                yield
            finally:
                watching.kill()

    def environment(self, gateway: Gateway) -> dict[str, str]:
        """Passes on none of the host's variables except model keys, and those only if a model is named."""
        environment = {"HOME": "/tmp"}
        if self._base_url:
            model, parts = self._models[_destination(self._base_url)], urlsplit(self._base_url)
            inside = parts if model.is_named else parts._replace(netloc=f"{model.relay_host}:{model.port}")
            environment["OPENAI_BASE_URL"] = inside.geturl()
        return environment | {name: os.environ[name] for name in self._keys if name in os.environ}

    @contextmanager
    def start(self, environment: Mapping[str, str], gateway: Gateway) -> Iterator[RunningCommand]:
        """Removes both containers when the block ends."""
        forwards = [_Forward(LOOPBACK, gateway.port, LOOPBACK), *self._models.values()]
        try:
            with closing(client(ENGINE_SECONDS, self._version)) as engine, ExitStack() as stack:
                api = engine.api
                relay_name = self._start_relay(api, stack, forwards)
                network = f"container:{relay_name}"
                limits = locked_down(
                    api, _MEMORY, _PROCESSES, network_mode=network, tmpfs={"/tmp": "exec,size=256m,mode=1777"}
                )
                name, streams = self._create(
                    api,
                    stack,
                    self.image,
                    entrypoint=self._command,
                    environment=environment,
                    host_config=limits,
                )
                yield self._start_agent(api, name, streams, relay_name)
        except ENGINE_ERRORS as error:
            raise SandboxError(f"The engine could not run the agent's container: {reason(error)}") from error

    def _start_agent(self, api: APIClient, name: str, streams: Streams, relay_name: str) -> RunningCommand:
        def exit_status() -> int:
            if not api.inspect_container(relay_name)["State"]["Running"]:
                raise SandboxError("its relay stopped, which is not the agent's doing.")
            return int(api.wait(name)["StatusCode"])

        try:
            api.start(name)
        except APIError as error:
            # As a shell would, the engine gives these statuses to a command that cannot be run.
            if (status := api.inspect_container(name)["State"]["ExitCode"]) not in (126, 127):
                raise
            return RunningCommand(iter([reason(error).encode()]), lambda: int(status))
        pieces = (piece for _, piece in streams.chunks())
        return RunningCommand(pieces, exit_status)

    def _start_relay(self, api: APIClient, stack: ExitStack, forwards: Sequence[_Forward]) -> str:
        listening = {f"{each.relay_host}:{each.port}": (each.host, each.port) for each in forwards}
        program = ["python3", "-I", "-S", "-c", Path(relay.__file__).read_text(encoding="utf-8")]
        name, streams = self._create(
            api,
            stack,
            self._base,
            entrypoint=[*program, *listening],
            stdin_open=True,
            host_config=locked_down(
                api,
                _MEMORY,
                _PROCESSES,
                network_mode="none",
                extra_hosts={each.host: each.relay_host for each in forwards if each.is_named},
                sysctls={"net.ipv4.ip_unprivileged_port_start": "0"},
            ),
        )
        tunnel = relay.Tunnel(streams.send, list(listening.values()))
        stack.callback(tunnel.close)
        stderr: list[bytes] = []

        def read_relay() -> None:
            with suppress(Exception):  # the streams are closed during a read when the trial ends
                for stream, piece in streams.chunks():
                    (tunnel.feed if stream == STDOUT else stderr.append)(piece)
            stderr.append(b"")
            tunnel.ready.set()

        threading.Thread(target=read_relay, daemon=True).start()
        api.start(name)
        if not tunnel.ready.wait(ENGINE_SECONDS):
            raise SandboxError(f"The relay {name} did not start within {ENGINE_SECONDS} s.")
        if stderr:
            raise SandboxError(f"The relay {name} failed. {b''.join(stderr).decode(errors='replace')}")
        return name

    def _create(self, api: APIClient, stack: ExitStack, image: str, **settings: Any) -> tuple[str, Streams]:
        """The container's name and streams. They are attached before it starts, so no output is missed."""
        name = f"statewitness-{secrets.token_hex(6)}"
        stack.callback(remove_container, api, name)
        api.create_container(
            image,
            name=name,
            labels={owner.LABEL: self._run},
            user="65534:65534",
            healthcheck={"test": ["NONE"]},
            use_config_proxy=False,
            **settings,
        )
        wanted = {"stdin": int("stdin_open" in settings), "stdout": 1, "stderr": 1, "stream": 1}
        streams = api.attach_socket(name, params=wanted)
        stack.callback(_disconnect, streams)
        return name, Streams(streams)


def _disconnect(streams: Any) -> None:
    channel = Channel(streams)
    channel.hang_up()
    channel.close()
