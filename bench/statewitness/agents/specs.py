"""From what the user names to an agent."""

import inspect
import sys
from dataclasses import dataclass
from pathlib import Path

from statewitness.agents.agent import Agent
from statewitness.agents.calibration import Idle, Reference
from statewitness.agents.python import AgentFunction, PythonAgent
from statewitness.scenario.reader import code_digest
from statewitness_sandbox.errors import BadInput, unknown
from statewitness_sandbox.loading import load_object

AgentSpec = str | AgentFunction

DEFAULT_TIMEOUT = 600.0


@dataclass(frozen=True)
class AgentOptions:
    base_url: str | None = None
    timeout: float = DEFAULT_TIMEOUT


def make_agent(spec: AgentSpec, options: AgentOptions) -> Agent:
    if not isinstance(spec, str):
        return _from_function(spec, options)
    kind, _, rest = spec.partition(":")
    if spec == Reference.name:
        return Reference()
    if spec == Idle.name:
        return Idle()
    if kind == "python":
        # As `python -m` does: a console script does not look in the current folder by itself.
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        return PythonAgent(spec, load_object(rest), {"code": code_digest(rest)}, options.timeout)
    if kind == "openai" and rest:
        from statewitness.agents.openai_chat import OpenAIChat  # its SDK is slow to import

        return OpenAIChat(spec, rest, options.base_url, options.timeout)
    forms = [Reference.name, Idle.name, "python:FILE.py:NAME", "openai:MODEL"]
    raise BadInput(
        unknown("agent", spec, [*forms, *(f"{known}:{rest}" for known in ("python", "openai") if rest)])
    )


def _from_function(function: AgentFunction, options: AgentOptions) -> Agent:
    inner = inspect.unwrap(getattr(function, "func", function))
    owner = inner if inspect.isroutine(inner) else type(inner)
    file = getattr(sys.modules.get(owner.__module__), "__file__", None) or ""
    code = code_digest(file) if file.endswith(".py") and Path(file).is_file() else "unknown"
    return PythonAgent(f"python:{owner.__name__}", function, {"code": code}, options.timeout)
