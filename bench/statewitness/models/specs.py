"""From what the user names to a model."""

from statewitness.models.model import Model
from statewitness.options import Options


def find_model(spec: str, options: Options) -> Model | None:
    """None if the spec does not name a model."""
    kind, _, name = spec.partition(":")
    if kind != "openai" or not name:
        return None
    from statewitness.models.openai_chat import Endpoint  # its SDK is slow to import

    return Endpoint(name, options.base_url, options.timeout)
