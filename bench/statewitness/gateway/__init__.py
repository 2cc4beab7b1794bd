"""The gateway: a trial's session over REST and MCP, for agents that run outside this process."""

from statewitness.agents.agent import Agent
from statewitness.options import Options


def outside_agent(spec: str, options: Options) -> Agent | None:
    """None if the spec does not name an `http:` or `cmd:` agent."""
    return None
