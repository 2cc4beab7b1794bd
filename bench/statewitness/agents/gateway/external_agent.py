"""What agents outside the process share: the run's gateway, a probe, and an endpoint for each trial."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from statewitness.agents.gateway.http_routes import check_http_routes
from statewitness.agents.gateway.server import Gateway
from statewitness.agents.gateway.trial_endpoint import TrialEndpoint
from statewitness.core.history import Message
from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.trial.agent import Adapter, Preflight
from statewitness.trial.session import TrialSession
from statewitness_sandbox.errors import BadInput, SandboxError


def stated_version(options: Options) -> dict[str, str]:
    return {"version": options.agent_version} if options.agent_version else {}


class ExternalAgent(Adapter):
    opaque = True
    advice: str
    """How to point such an agent at the gateway."""
    gateway: Gateway
    listen: str | None = None

    def __init__(self, name: str, options: Options) -> None:
        self.name = name
        self.identity = {**stated_version(options), "timeout": f"{options.timeout:g}"}
        self.timeout = options.timeout

    @contextmanager
    def prepare(self, preflight: Preflight) -> Iterator[None]:
        for toolbox in preflight.toolboxes:
            check_http_routes(toolbox.declared)
        with Gateway(self.listen) as self.gateway:
            self.check_probe(preflight.play_probe())
            yield

    def check_probe(self, probe: Trial) -> None:
        """Raises `BadInput` unless a tool call arrived. Reading the task or talking proves nothing."""
        if probe.calls:
            return
        if probe.ending in ("sandbox_error", "harness_error"):
            raise SandboxError(f"The probe of {self.name} could not be made. {probe.detail}")
        said = [
            event.text for event in probe.history if isinstance(event, Message) and event.speaker == "agent"
        ]
        happened = probe.detail or (f"It said: {said[-1][:300]!r}" if said else "It ended without a word.")
        raise BadInput(
            f"{self.name} was sent a read-only probe, and no tool call reached the gateway. Nothing was run, "
            f"in case the agent still points at a real back end. {self.advice}\n{happened}"
        )

    def act(self, session: TrialSession) -> None:
        with self.gateway.endpoint(session) as endpoint:
            self.play(endpoint, probing=session.toolbox.read_only)

    @abstractmethod
    def play(self, endpoint: TrialEndpoint, *, probing: bool) -> None:
        """Run the agent. Return once the endpoint is closed and the agent's processes are gone."""
