"""The gateway: a trial's session over REST and MCP, for agents that run outside this process."""

from statewitness.agents.agent import Agent
from statewitness.options import Options


def outside_agent(spec: str, options: Options) -> Agent | None:
    """None if the spec does not name an `http:` or `cmd:` agent."""
    kind, _, rest = spec.partition(":")
    if kind == "cmd":
        from statewitness.gateway.command import CommandAgent

        return CommandAgent(rest, options)
    if kind in ("http", "https"):
        from statewitness.gateway.service import ServiceAgent

        return ServiceAgent(spec if rest.startswith("//") else rest, options)
    return None
