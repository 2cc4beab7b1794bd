"""Running an agent's command in a locked-down container of the user's image.

Nothing is mounted, and it can reach only the gateway and each model endpoint.
"""

import ipaddress
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from statewitness.agents.gateway.server import LOOPBACK, Gateway
from statewitness.core.config import load_config, model_hosts
from statewitness.core.options import Options
from statewitness_sandbox import BadInput
from statewitness_sandbox.docker import owner, watchdog
from statewitness_sandbox.docker.base import fetch_base, image_id
from statewitness_sandbox.docker.engine import ENGINE_ERRORS, ENGINE_SECONDS, client, connect, reason
from statewitness_sandbox.docker.group import NOBODY, ContainerGroup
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

    def prepare(self) -> AbstractContextManager[None]:
        return watchdog.watching(f"{owner.LABEL}={self._run}")

    def environment(self, gateway: Gateway) -> dict[str, str]:
        """Passes on none of the host's variables except model keys, and those only if a model is named."""
        environment = {"HOME": "/tmp"}
        if self._base_url:
            model, parts = self._models[_destination(self._base_url)], urlsplit(self._base_url)
            inside = parts if model.is_named else parts._replace(netloc=f"{model.relay_host}:{model.port}")
            environment["OPENAI_BASE_URL"] = inside.geturl()
        return environment | {name: os.environ[name] for name in self._keys if name in os.environ}

    @contextmanager
    def start(self, environment: Mapping[str, str], urls: Sequence[str]) -> Iterator[RunningCommand]:
        """`urls` are the trial's. Removes both containers when the block ends."""
        forwards = [*_forwards(urls).values(), *self._models.values()]
        try:
            with closing(client(ENGINE_SECONDS, self._version)) as engine, ExitStack() as stack:
                group = ContainerGroup(engine.api, stack, self._run)
                group.start_relay(
                    self._base,
                    {(each.relay_host, each.port): (each.host, each.port) for each in forwards},
                    names={each.host: each.relay_host for each in forwards if each.is_named},
                )
                limits = group.limits(_MEMORY, _PROCESSES, tmpfs={"/tmp": "exec,size=256m,mode=1777"})
                yield group.start(
                    self.image, limits, entrypoint=self._command, environment=environment, user=NOBODY
                )
        except ENGINE_ERRORS as error:
            raise SandboxError(f"The engine could not run the agent's container: {reason(error)}") from error
