"""Turning a spec, or a name in the config file, into a model."""

import os
from collections.abc import Callable
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path

from statewitness.core.config import ModelKeys, Prices, load_config
from statewitness.core.options import Options
from statewitness.core.place import Place
from statewitness.core.providers import Address, Provider, provider_of, required_variable
from statewitness.models.model import Model
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.loading import load_object


def find_model(spec: str, options: Options) -> Model | None:
    """None if the spec does not name a model."""
    if provider_of(spec):
        return open_model(ModelKeys(model=spec), options)
    config = load_config(options)
    return open_model(config.models[spec], options, config.places[spec]) if spec in config.models else None


def prices_of(spec: object, options: Options) -> Prices | None:
    """Only a model that is named in the config file can have any."""
    keys = load_config(options).models.get(spec) if isinstance(spec, str) and not provider_of(spec) else None
    return keys.prices if keys else None


def open_model(keys: ModelKeys, options: Options, place: Place | None = None) -> Model:
    """Sends no request. `place` is the model's entry in the config file, for error messages."""
    provider = provider_of(keys.model)
    assert provider
    with place.locate_errors() if place else nullcontext():
        try:
            sdk, *_ = map(import_module, provider.packages)
        except ImportError:
            raise BadInput(
                f"{keys.model} needs an extra: pip install 'statewitness[{provider.name}]'"
            ) from None
        if options.max_cost is not None and not keys.prices:
            raise BadInput(
                f"--max-cost cannot be kept, because {keys.model} has no prices. "
                "Name it in the config file with its prices, or use --max-tokens."
            )
        given = Address.given(options.base_url, "--base-url") if options.base_url else None
        named = Address.of(keys.url) if keys.url else None if place else given
        # A cloud has no default server until its variables name one.
        has_default = (
            provider.name in ("openai", "anthropic") or os.environ.get(provider.url_env) or not named
        )
        default = Address.of(provider.default_url) if has_default else None
        address = named or default
        assert address
        is_default = default is not None and address.base == default.base
        may_have_default_key = is_default or (given is not None and address.base == given.base)
        variable = keys.key_env or (provider.key_env if may_have_default_key else None)
        key: str | Callable[[], object] = ""
        if options.cluster:
            pass  # the workers read their own environment
        elif keys.token_function and place:
            key = _token_function(keys.token_function, place.file.parent)
        elif variable:
            key = _key(variable, keys, provider, address)

        from statewitness.models.remote_model import RemoteModel
        from statewitness.models.transport import Transport  # httpx is slow to import

        trusted = is_default and not keys.key_env and not keys.token_function
        transport = Transport(provider, sdk, address, key, trusted=trusted)
    return RemoteModel(keys, keys.api or provider.apis[0], transport, variable, options.timeout)


def _token_function(reference: str, folder: Path) -> Callable[[], object]:
    source, _, name = reference.rpartition(":")
    function: object = load_object(f"{folder / source}:{name}" if source.endswith(".py") else reference)
    if not callable(function):
        raise BadInput(f"token_function: {reference} is not a function.")
    return function


def _key(variable: str, keys: ModelKeys, provider: Provider, address: Address) -> str:
    key = required_variable(variable) if keys.key_env else os.environ.get(variable, "").strip()
    if not key and provider.name != "azure" and address.base == provider.official_url():
        raise BadInput(
            f"{keys.model} needs {variable}, or another server: --base-url, or url for a named model."
        )
    if not (key.isascii() and key.isprintable()):
        # The HTTP client's own error would quote the key.
        raise BadInput(f"{variable} holds a line break or a character outside ASCII.")
    return key


def named_model(option: str, spec: str, options: Options) -> Model:
    if (model := find_model(spec, options)) is None:
        raise BadInput(
            f"{option} {spec!r} is not a model. "
            "Give one such as openai:MODEL, or a model's name from the config file."
        )
    return model
