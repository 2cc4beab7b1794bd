"""Turning a spec, or a name in the config file, into a model."""

import os
from contextlib import nullcontext
from importlib.util import find_spec

from statewitness.core.config import ModelKeys, load_config
from statewitness.core.options import Options
from statewitness.core.place import Place
from statewitness.core.providers import Address, Provider, provider_of
from statewitness.models.model import Model
from statewitness_sandbox.errors import BadInput


def find_model(spec: str, options: Options) -> Model | None:
    """None if the spec does not name a model."""
    if provider_of(spec):
        return open_model(ModelKeys(model=spec), options)
    config = load_config(options)
    return open_model(config.models[spec], options, config.places[spec]) if spec in config.models else None


def open_model(keys: ModelKeys, options: Options, place: Place | None = None) -> Model:
    """Sends no request. `place` is the model's entry in the config file, for error messages."""
    provider = provider_of(keys.model)
    assert provider
    with place.locate_errors() if place else nullcontext():
        if not find_spec(provider.sdk):
            raise BadInput(f"{keys.model} needs an extra: pip install 'statewitness[{provider.sdk}]'")
        if options.max_cost is not None and not keys.prices:
            raise BadInput(
                f"--max-cost cannot be kept, because {keys.model} has no prices. "
                "Name it in the config file with its prices, or use --max-tokens."
            )
        given = Address.given(options.base_url, "--base-url") if options.base_url else None
        default = Address.of(provider.default_url)
        address = Address.of(keys.url) if keys.url else default if place else given or default
        is_default = address.base == default.base
        may_have_default_key = is_default or (given is not None and address.base == given.base)
        variable = keys.key_env or (provider.key_env if may_have_default_key else None)
        # On a cluster, the workers read their own environment.
        key = _key(variable, keys, provider, address) if variable and not options.cluster else ""

    from statewitness.models.remote_model import RemoteModel
    from statewitness.models.transport import Transport  # httpx is slow to import

    transport = Transport(provider.sdk, address, key, trusted=is_default and not keys.key_env)
    return RemoteModel(keys, keys.api or provider.apis[0], transport, variable, options.timeout)


def _key(variable: str, keys: ModelKeys, provider: Provider, address: Address) -> str:
    key = os.environ.get(variable, "").strip()
    if not key and keys.key_env:
        raise BadInput(f"the environment variable {variable} is not set.")
    if not key and address.base == provider.official_url:
        raise BadInput(
            f"{keys.model} needs {variable}, or another server: --base-url, or url for a named model."
        )
    if not (key.isascii() and key.isprintable()):
        # The HTTP client's own error would quote the key.
        raise BadInput(f"{variable} holds a line break or a character outside ASCII.")
    return key
