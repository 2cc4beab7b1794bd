"""Making an agent from its spec: a name, a `KIND:...` string or a function."""

import inspect
import logging
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from statewitness.agents import examples
from statewitness.agents.calibration import BlindRetry, Idle
from statewitness.agents.python import AgentFunction, PythonAgent
from statewitness.agents.reference import Reference
from statewitness.core.config import MODEL_FORMS, AgentKeys, load_config, model_hosts
from statewitness.core.masking import mask
from statewitness.core.options import Options
from statewitness.core.place import Place
from statewitness.core.providers import PROVIDERS
from statewitness.models.specs import find_model, open_model
from statewitness.trial.agent import Agent
from statewitness_sandbox.errors import BadInput, unknown
from statewitness_sandbox.hashing import digest
from statewitness_sandbox.loading import load_object
from statewitness_sandbox.sources import code_digest

log = logging.getLogger(__name__)

AgentSpec = str | AgentFunction

_CALIBRATION: dict[str, Callable[[], Agent]] = {kind.name: kind for kind in (Reference, Idle, BlindRetry)}


def make_agents(specs: AgentSpec | Sequence[AgentSpec] | None, options: Options) -> list[Agent]:
    """With None, the config file's default agent, or else the reference."""
    if specs is None:
        specs = load_config(options).default_agent or Reference.name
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
    if options.max_cost or options.max_tokens:
        for agent in agents:
            if spends_unseen(agent):
                log.warning(
                    "The budget does not cover %s, whose own use of models cannot be seen.", agent.name
                )
    return agents


def spends_unseen(agent: Agent) -> bool:
    """Whether it may use models of its own, whose requests do not pass through us."""
    return agent.opaque or isinstance(agent, PythonAgent)


def make_agent(spec: AgentSpec, options: Options) -> Agent:
    if not isinstance(spec, str):
        return _from_function(spec, options)
    agent = _from_spec(spec, options)
    agent.name, agent.spec = mask(agent.name), spec  # a command or a URL may hold a key
    agent.runs_in_workers = agent.runs_in_workers or agent.calibration or isinstance(agent, PythonAgent)
    agent.never_waits = agent.never_waits or agent.calibration
    return agent


def _from_spec(spec: str, options: Options) -> Agent:
    kind, _, rest = spec.partition(":")
    config = load_config(options)
    if spec in config.agents:
        return _named(spec, config.agents[spec], config.places[spec], options)
    if options.agent_image and kind != "cmd":
        log.warning("%s is not confined: only a cmd: agent is run in an image.", mask(spec))
    if spec in _CALIBRATION:
        return _CALIBRATION[spec]()
    if spec in examples.NAMES:
        from statewitness.agents.examples.agent import ExampleAgent

        return ExampleAgent(spec, options)
    if kind == "python":
        # As `python -m` does: a console script does not look in the current folder by itself.
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        return PythonAgent(
            spec, load_object(rest), {"code": code_digest(rest)}, options.timeout, model_hosts(options)
        )
    if kind == "cmd":
        from statewitness.agents.gateway.command import CommandAgent

        return CommandAgent(rest, options)
    if kind in ("http", "https"):
        from statewitness.agents.services.chat import ChatAgent

        return ChatAgent(spec if rest.startswith("//") else rest, options)
    if kind == "a2a":
        return _a2a_agent(rest, options)
    if model := find_model(spec, options):
        from statewitness.agents.model import ModelAgent

        return ModelAgent(spec, model, prices=config.models[spec].prices if spec in config.models else None)
    forms = [
        *config.places,
        *_CALIBRATION,
        *examples.NAMES,
        "python:FILE.py:NAME",
        *MODEL_FORMS,
        "http:URL",
        "a2a:URL",
        "cmd:COMMAND",
    ]
    respelt = [f"{known}:{rest}" for known in ("python", *PROVIDERS, "http", "a2a", "cmd") if rest]
    raise BadInput(unknown("agent", spec, [*forms, *respelt]))


def _a2a_agent(address: str, options: Options) -> Agent:
    try:
        from statewitness.agents.services.a2a import A2aAgent
    except ImportError as error:  # also an SDK from before 1.0, which has other names
        raise BadInput(f"a2a: needs an extra: pip install 'statewitness[a2a]' ({error})") from None
    return A2aAgent(address, options)


def _named(name: str, keys: AgentKeys, place: Place, options: Options) -> Agent:
    if not keys.spec:
        from statewitness.agents.model import ModelAgent
        from statewitness.agents.react import ReAct

        model = open_model(keys, options, place)
        return ModelAgent(
            name,
            ReAct(model) if keys.mode == "react" else model,
            keys.prompt,
            probe=keys.probe,
            prices=keys.prices,
        )
    version = options.agent_version or keys.version
    own = {"agent_version": version, "agent_image": options.agent_image or keys.image}
    with (place / "spec").locate_errors():
        agent = make_agent(keys.spec, options.model_copy(update=own))
    # The name hides the spec, so the identity records it, less a file's path, which varies by machine.
    what = keys.spec.rpartition(":")[2] if keys.spec.startswith("python:") else digest(keys.spec)
    agent.name = name
    agent.identity = {**agent.identity, "spec": what} | ({"version": version} if version else {})
    return agent


def _from_function(function: AgentFunction, options: Options) -> Agent:
    inner = inspect.unwrap(getattr(function, "func", function))
    owner = inner if inspect.isroutine(inner) else type(inner)
    file = getattr(sys.modules.get(owner.__module__), "__file__", None) or ""
    code = code_digest(file) if file.endswith(".py") and Path(file).is_file() else "unknown"
    return PythonAgent(
        f"python:{owner.__name__}", function, {"code": code}, options.timeout, model_hosts(options)
    )
