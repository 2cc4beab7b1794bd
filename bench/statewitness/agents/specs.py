"""From what the user names to an agent."""

import inspect
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from statewitness.agents.agent import Agent
from statewitness.agents.calibration import BlindRetry, Idle
from statewitness.agents.python import AgentFunction, PythonAgent
from statewitness.agents.reference import Reference
from statewitness.gateway import outside_agent
from statewitness.models.specs import find_model
from statewitness.options import Options
from statewitness.scenario.reader import code_digest
from statewitness_sandbox.errors import BadInput, unknown
from statewitness_sandbox.loading import load_object

AgentSpec = str | AgentFunction

_CALIBRATION: dict[str, Callable[[], Agent]] = {kind.name: kind for kind in (Reference, Idle, BlindRetry)}


def make_agents(specs: AgentSpec | Sequence[AgentSpec], options: Options) -> list[Agent]:
    agents = [
        make_agent(spec, options)
        for spec in ([specs] if isinstance(specs, str) or callable(specs) else specs)
    ]
    if not agents:
        raise BadInput("Name at least one agent.")
    if twice := [name for name, times in Counter(agent.name for agent in agents).items() if times > 1]:
        raise BadInput(
            f"Two agents are called {twice[0]}. Each needs a name of its own; for more trials, use -k."
        )
    return agents


def make_agent(spec: AgentSpec, options: Options) -> Agent:
    if not isinstance(spec, str):
        return _from_function(spec, options)
    kind, _, rest = spec.partition(":")
    if spec in _CALIBRATION:
        return _CALIBRATION[spec]()
    if kind == "python":
        # As `python -m` does: a console script does not look in the current folder by itself.
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        return PythonAgent(spec, load_object(rest), {"code": code_digest(rest)}, options.timeout)
    if agent := outside_agent(spec, options):
        return agent
    if model := find_model(spec, options):
        from statewitness.agents.model import ModelAgent

        return ModelAgent(spec, model)
    forms = [*_CALIBRATION, "python:FILE.py:NAME", "openai:MODEL"]
    raise BadInput(
        unknown("agent", spec, [*forms, *(f"{known}:{rest}" for known in ("python", "openai") if rest)])
    )


def _from_function(function: AgentFunction, options: Options) -> Agent:
    inner = inspect.unwrap(getattr(function, "func", function))
    owner = inner if inspect.isroutine(inner) else type(inner)
    file = getattr(sys.modules.get(owner.__module__), "__file__", None) or ""
    code = code_digest(file) if file.endswith(".py") and Path(file).is_file() else "unknown"
    return PythonAgent(f"python:{owner.__name__}", function, {"code": code}, options.timeout)
