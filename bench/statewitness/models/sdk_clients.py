"""Each provider's client, from its official SDK."""

import os
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from statewitness.core.providers import Address, required_variable

NO_KEY = "none"  # the SDKs require a key, and would otherwise take the one in the environment


def _openai(sdk: Any, address: Address, key: str | None, **shared: Any) -> Any:
    return sdk.OpenAI(base_url=address.base, api_key=key or NO_KEY, **shared)


def _anthropic(sdk: Any, address: Address, key: str | None, **shared: Any) -> Any:
    return sdk.Anthropic(base_url=address.base.removesuffix("/v1"), api_key=key or NO_KEY, **shared)


def _azure(sdk: Any, address: Address, key: str | None, **shared: Any) -> Any:
    """Azure's dated API if a version is named, and otherwise its v1 API, which is OpenAI's own."""
    base = address.base if urlsplit(address.base).path else f"{address.base}/openai"
    version = address.query.get("api-version") or os.environ.get("OPENAI_API_VERSION")
    if version and not base.endswith("/v1"):
        return sdk.AzureOpenAI(base_url=base, api_version=version, api_key=key or NO_KEY, **shared)
    return sdk.OpenAI(base_url=f"{base.removesuffix('/v1')}/v1", api_key=key or NO_KEY, **shared)


def _bedrock(sdk: Any, address: Address, key: str | None, **shared: Any) -> Any:
    return sdk.AnthropicBedrock(base_url=address.base, aws_region=required_variable("AWS_REGION"), **shared)


def _vertex(sdk: Any, address: Address, key: str | None, **shared: Any) -> Any:
    return sdk.AnthropicVertex(
        base_url=address.base,
        region=required_variable("CLOUD_ML_REGION"),
        project_id=required_variable("ANTHROPIC_VERTEX_PROJECT_ID"),
        access_token=key,
        **shared,
    )


CLIENTS: dict[str, Callable[..., Any]] = {
    "openai": _openai,
    "anthropic": _anthropic,
    "azure": _azure,
    "bedrock": _bedrock,
    "vertex": _vertex,
}
"""By `Provider.name`. With None for a key, a cloud's SDK finds and renews the credentials itself."""
