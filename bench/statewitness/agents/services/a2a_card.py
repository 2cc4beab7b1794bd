"""Finding an A2A agent's card, and what follows from it: where requests go, and how the key is sent."""

import logging
import re

import httpx
from a2a.client import A2ACardResolver, AgentCardResolutionError, Client, ClientConfig, ClientFactory
from a2a.types import AgentCard

from statewitness.agents.services.failures import ServiceFailure, no_answer
from statewitness.agents.services.service import KEY

log = logging.getLogger(__name__)

_WELL_KNOWN = "/.well-known/agent-card.json"
_BINDINGS = ["JSONRPC", "HTTP+JSON"]
_ALIASES_OF_THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0", "::")


async def fetch_card(client: httpx.AsyncClient, url: httpx.URL) -> AgentCard:
    """`url` is the agent's or, if it ends in .json, the card's own. Raises `ServiceFailure`."""
    paths = [url.path] if url.path.endswith(".json") else [url.path.rstrip("/") + _WELL_KNOWN, _WELL_KNOWN]
    resolver = A2ACardResolver(client, str(_origin(url)))
    for path in dict.fromkeys(paths):
        try:
            card = await resolver.get_agent_card(path)
        except AgentCardResolutionError as error:
            if isinstance(error.__cause__, httpx.RequestError):
                raise no_answer(error.__cause__) from None
            if error.status_code in (404, 405):
                continue
            if error.status_code is None:
                raise ServiceFailure("What it sent is not an agent card.", str(error.__cause__)) from None
            advice = f" Check {KEY}." if error.status_code in (401, 403) else ""
            raise ServiceFailure(f"The service answered {error.status_code}.{advice}") from None
        _keep_to_origin(card, url)
        try:
            open_client(card, client)
        except ValueError:
            offered = [
                f"{each.protocol_binding} {each.protocol_version}" for each in card.supported_interfaces
            ]
            raise ServiceFailure(
                f"It offers {', '.join(offered) or 'no interface'}. "
                "A2A 1.0 or 0.3 is needed, over JSONRPC or HTTP+JSON."
            ) from None
        return card
    raise ServiceFailure(f"There is none at {paths[0]}. Give the agent's base URL, or the URL of its card.")


def open_client(card: AgentCard, client: httpx.AsyncClient) -> Client:
    config = ClientConfig(httpx_client=client, supported_protocol_bindings=_BINDINGS)
    return ClientFactory(config).create(card)


def api_key_headers(card: AgentCard) -> list[str]:
    """The names of the headers in which the card asks for a key."""
    schemes = (scheme.api_key_security_scheme for scheme in card.security_schemes.values())
    return [
        each.name
        for each in schemes
        if each.location == "header" and re.fullmatch(r"[\w-]+", each.name, re.A)
    ]


def _keep_to_origin(card: AgentCard, given: httpx.URL) -> None:
    """Only the origin that the user named gets the key and the trials. A card may well name production."""
    elsewhere = set()
    for interface in card.supported_interfaces:
        if interface.protocol_binding not in _BINDINGS:
            continue
        try:
            named = httpx.URL(interface.url)
        except httpx.InvalidURL:
            raise ServiceFailure("It names a URL that is not valid.", interface.url) from None
        is_alias = {named.host, given.host} <= {*_ALIASES_OF_THIS_MACHINE} and named.port == given.port
        if named.host and _origin(named) != _origin(given) and not is_alias:
            elsewhere.add(str(_origin(named)))
        interface.url = str(_origin(given).copy_with(raw_path=b"/" + named.raw_path.lstrip(b"/")))
    for origin in sorted(elsewhere):
        log.warning(
            "The agent card at %s points at %s. Nothing is sent there: only your address is used.",
            _origin(given),
            origin,
        )


def _origin(url: httpx.URL) -> httpx.URL:
    return httpx.URL(scheme=url.scheme, host=url.host, port=url.port)
