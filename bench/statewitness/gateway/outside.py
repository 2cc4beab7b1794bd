"""What `cmd:` and `http:` agents share: the run's gateway, a probe, and a door for each trial."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from statewitness.agents.agent import Agent
from statewitness.gateway.door import Door
from statewitness.gateway.endpoints import check_endpoints
from statewitness.gateway.probe import Prober, probe
from statewitness.gateway.server import Gateway
from statewitness.options import Options
from statewitness.runs.conversation import Conversation
from statewitness.runs.trial import Job
from statewitness_sandbox.sandbox import Sandbox


def stated_version(options: Options) -> dict[str, str]:
    return {"version": options.agent_version} if options.agent_version else {}


class OutsideAgent(Agent):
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
    def attend(self, jobs: Sequence[Job], sandbox: Sandbox) -> Iterator[None]:
        for domain in {job.scenario.domain for job in jobs}:
            check_endpoints(domain)
        with Gateway(self.listen) as self.gateway:
            probe(self, jobs[0], sandbox, self.advice)
            yield

    def act(self, conversation: Conversation) -> None:
        with self.gateway.door(conversation) as door:
            self.play(door, probing=isinstance(conversation.customer, Prober))

    @abstractmethod
    def play(self, door: Door, *, probing: bool) -> None:
        """Return once the door is shut and nothing of the agent's trial is left."""
