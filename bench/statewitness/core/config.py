"""The project's config file: named agents and models. It holds the names of key variables, never keys."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, Field

from statewitness.core.document import MAX_BYTES, as_json, read_document, validate
from statewitness.core.files import read_text
from statewitness.core.keys import Keys, Text
from statewitness.core.options import RULES, Options
from statewitness.core.place import Place
from statewitness.core.providers import PROVIDERS, Address, provider_of
from statewitness_sandbox.errors import BadInput, unknown

DEFAULT_FILE = Path("statewitness.yaml")
MODEL_FORMS = [f"{kind}:MODEL" for kind in PROVIDERS]
_PROGRAM_KINDS = ("python", "http", "https", "a2a", "cmd")
_RESERVED_NAMES = ("reference", "idle", "blind-retry", "naive", "careful", "scripted", "ticket")
_RESERVED_PARAMETERS = ("model", "messages", "input", "system", "tools", "stream", "n")
_CREDENTIALS = {"key_env", "token_function"}
_KEY_HINT = "Keep the key in an environment variable, and give that variable's name as key_env"

Chosen = TypeVar("Chosen", bound=Options)


def _check_body(tree: dict[str, Any]) -> Any:
    for name in tree:
        if name in _RESERVED_PARAMETERS:
            raise ValueError(f"{name} is set by statewitness, and cannot be given here")
        if re.fullmatch(r"api[-_]?key|authorization", name, re.IGNORECASE):
            raise ValueError(f"{name} cannot be given here. {_KEY_HINT}")
    return as_json(tree)


def _check_variable(name: str) -> str:
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):  # not quoted back, since it may be the key itself
        raise ValueError("expected the name of an environment variable, in capitals, and not the key itself")
    return name


def _check_url(url: str) -> str:
    if Address.of(url).secrets:
        raise ValueError(f"this URL holds a password or a key. {_KEY_HINT}")
    return url


Body = Annotated[dict[str, Any], AfterValidator(_check_body)]
Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Prices(Keys):
    """Prices per million tokens. Those of the cache have defaults, as shares of `input`."""

    input: Amount
    """For a million input tokens."""
    output: Amount
    """For a million output tokens."""
    cached_input: Amount | None = None
    """By default a tenth of `input` on the Messages API, and `input` on the others."""
    cache_write: Amount | None = None
    """By default 1.25 times `input`, or twice if the cache is kept for an hour."""


class ModelKeys(Keys):
    model: Text = ""
    """`PROVIDER:MODEL`. In an agent, also a named model, whose keys the agent may override."""
    api: Literal["chat", "responses", "messages"] | None = None
    """`responses` makes an `openai:` or `azure:` model use the Responses API."""
    url: Annotated[Text, AfterValidator(_check_url)] | None = None
    """The server. By default, the provider's."""
    key_env: Annotated[Text, AfterValidator(_check_variable)] | None = None
    """The environment variable that holds the key."""
    token_function: Text | None = None
    """For a token that expires: `FILE_OR_MODULE:NAME` of a function with no arguments that returns it.

    It is called for each request, so it should cache. On a cluster, name a module that the workers have.
    """
    parameters: Body = Field(default_factory=dict)
    """Merged into the request. `null` removes a default. `max_tokens` is renamed for Responses."""
    extra_body: Body = Field(default_factory=dict)
    """Merged into the request as it is, such as a `prompt_cache_key`. A `cache_control` replaces ours."""
    prices: Prices | None = None
    """Needed for any figure or limit in money."""
    requests_per_minute: float | None = Field(default=None, ge=0.01, allow_inf_nan=False)
    """Requests are spaced evenly, across all roles that use the model."""
    retries: int = Field(default=5, ge=0, le=100)
    """The most for each request. Unless it is set, a 429 with no hint is retried for `retry_seconds`."""
    retry_seconds: Amount = 120
    """The most that a request waits between its retries, in all."""
    null_content: bool = True
    """`false` sends an empty text, not null, beside tool calls."""
    cache: bool = True
    """`false` does not ask the Messages API to cache the system prompt and the last two user turns."""

    def over(self, base: "ModelKeys") -> Self:
        """These settings, with any that are unset taken from the named model `base`."""
        kept = {name: getattr(base, name) for name in base.model_fields_set - self.model_fields_set}
        if self.url and self.url != base.url:
            kept |= dict.fromkeys(_CREDENTIALS)  # never send one server's key to another
        if own := self.model_fields_set & _CREDENTIALS:
            kept |= {name: getattr(self, name) if name in own else None for name in _CREDENTIALS}
        merged = {name: getattr(base, name) | getattr(self, name) for name in ("parameters", "extra_body")}
        return self.model_copy(update=kept | merged | {"model": base.model})


class AgentKeys(ModelKeys):
    prompt: Text | None = None
    """The system prompt. The policy replaces `{policy}`, or else follows the prompt."""
    prompt_file: Text | None = None
    """A file that holds it, relative to the config file."""
    mode: Literal["tools", "react"] = "tools"
    """`react` describes the tools in the prompt, and reads calls from the text.

    The model writes `Action: TOOL` and `Action Input: {JSON}`, or `Answer: TEXT`. Only a reply's first action
    is run, and the customer sees no `Thought:`.
    """
    probe: bool = False
    """Ask for one trivial call before the run, and stop if none comes. It is not counted in usage."""

    spec: Text | None = None
    """Instead of `model`: your own program, as `--agent` takes it."""
    version: Text | None = None
    """Its `--agent-version`."""
    image: Text | None = None
    """Its `--agent-image`."""


class ConfigFile(Keys):
    default_agent: Text | None = None
    """The agent if there is no `--agent`."""
    reader: Text | None = None
    """The reader if there is no `--reader`."""
    language: Text | None = None
    """The customer's language if there is no `--language`."""
    models: dict[str, ModelKeys] = Field(default_factory=dict)
    """Models by name, for any role."""
    agents: dict[str, AgentKeys] = Field(default_factory=dict)
    """Agents by name."""


@dataclass(frozen=True)
class Config:
    """Agents have their named model's keys filled in, and the text of their prompt file as `prompt`."""

    models: Mapping[str, ModelKeys] = field(default_factory=dict)
    agents: Mapping[str, AgentKeys] = field(default_factory=dict)
    default_agent: str | None = None
    places: Mapping[str, Place] = field(default_factory=dict)
    reader: str | None = None
    language: str | None = None


def stored_config(options: Mapping[str, object] | None, folder: Path = Path()) -> Config | None:
    """The file that a run's stored options name, or else the folder's. None if it cannot be read here."""
    try:
        return load_config(Options(config=Path(str((options or {}).get("config") or folder / DEFAULT_FILE))))
    except BadInput:
        return None


def load_config(options: Options) -> Config:
    if options.config is None and not DEFAULT_FILE.exists():
        return Config()
    tree, place = read_document(options.config or DEFAULT_FILE)
    file = validate(ConfigFile, tree, place)
    places: dict[str, Place] = {}
    for section, names in (("models", file.models), ("agents", file.agents)):
        for name in names:
            at = place / section / name
            if name in places or name in _RESERVED_NAMES:
                raise at.error(f"the name {name} is taken. Choose another.")
            if not re.fullmatch(r"\w[\w.-]*", name):
                raise at.error("a name is made of letters, digits, dots, dashes and underscores.")
            places[name] = at
    for name, model in file.models.items():
        _check_model(model, places[name], [])
    agents = {name: _agent(keys, places[name], file.models) for name, keys in file.agents.items()}
    if file.default_agent and file.default_agent not in places:
        raise (place / "default_agent").error(unknown("agent", file.default_agent, places))
    if file.reader and file.reader not in (RULES, *file.models) and not provider_of(file.reader):
        raise (place / "reader").error(unknown("model", file.reader, [*file.models, *MODEL_FORMS, RULES]))
    return Config(file.models, agents, file.default_agent, places, file.reader, file.language)


def chosen_reader(options: Chosen) -> Chosen:
    """The options with the config file's reader and language where they name none. None is the rules."""
    config = load_config(options)
    spec = config.reader if options.reader is None else options.reader
    language = config.language if options.language is None else options.language
    return options.model_copy(update={"reader": None if spec == RULES else spec, "language": language})


def model_hosts(options: Options) -> list[str]:
    """The URL of each model endpoint that the user has named, in the config file or as --base-url."""
    config = load_config(options)
    named = [
        keys.url or provider.default_url
        for keys in [*config.models.values(), *config.agents.values()]
        if (provider := provider_of(keys.model))
    ]
    given = [Address.given(options.base_url, "--base-url")] if options.base_url else []
    return list(dict.fromkeys(address.base for address in [*map(Address.of, named), *given]))


def _check_model(keys: ModelKeys, place: Place, names: list[str]) -> None:
    if not keys.model:
        raise place.error("the key 'model' is missing.")
    if not (provider := provider_of(keys.model)):
        kinds = PROVIDERS if ":" in keys.model else ["openai"]
        respelt = [f"{kind}:{keys.model.split(':', 1)[-1]}" for kind in kinds]
        raise (place / "model").error(unknown("model", keys.model, [*names, *respelt]))
    if keys.key_env and keys.token_function:
        raise (place / "token_function").error("give key_env or token_function, not both.")
    if provider.name == "bedrock" and (keys.key_env or keys.token_function):
        raise place.error("Bedrock takes its credentials from AWS's own variables and files.")
    if keys.api and keys.api not in provider.apis:
        raise (place / "api").error(f"{keys.model} is reached through {' or '.join(provider.apis)}.")


def _agent(keys: AgentKeys, place: Place, models: Mapping[str, ModelKeys]) -> AgentKeys:
    if bool(keys.model) == bool(keys.spec):
        raise place.error("give either model, or spec for a python:, http:, a2a: or cmd: agent.")
    for_programs = {"spec", "version", "image"}
    if (
        misplaced := keys.model_fields_set - for_programs
        if keys.spec
        else keys.model_fields_set & for_programs
    ):
        raise (place / min(misplaced)).error(f"this key goes with {'model' if keys.spec else 'spec'}.")
    if keys.spec:
        return keys.model_copy(update={"spec": _program(keys.spec, place / "spec")})
    if keys.model in models:
        keys = keys.over(models[keys.model])
    _check_model(keys, place, list(models))
    if not keys.prompt_file:
        return keys
    if keys.prompt:
        raise (place / "prompt_file").error("give prompt or prompt_file, not both.")
    with (place / "prompt_file").locate_errors():
        if not (prompt := read_text(place.file.parent / keys.prompt_file, MAX_BYTES)).strip():
            raise BadInput(f"{keys.prompt_file} is empty.")
    return keys.model_copy(update={"prompt": prompt})


def _program(spec: str, place: Place) -> str:
    kind, _, rest = spec.partition(":")
    if kind not in _PROGRAM_KINDS or not rest:
        raise place.error("expected python:FILE_OR_MODULE:NAME, http:URL, a2a:URL or cmd:COMMAND.")
    source, _, name = rest.rpartition(":")
    is_file = kind == "python" and source.endswith(".py")
    return f"python:{place.file.parent / source}:{name}" if is_file else spec
