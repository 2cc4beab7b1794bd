"""From an `http:` or `cmd:` spec to an agent."""

from statewitness.core.options import Options
from statewitness.trial.agent import Agent


def external_agent(spec: str, options: Options) -> Agent | None:
    """None if the spec does not name an `http:` or `cmd:` agent."""
    kind, _, rest = spec.partition(":")
    if kind == "cmd":
        from statewitness.agents.gateway.command import CommandAgent

        return CommandAgent(rest, options)
    if kind in ("http", "https"):
        from statewitness.agents.gateway.service import ServiceAgent

        return ServiceAgent(spec if rest.startswith("//") else rest, options)
    return None
