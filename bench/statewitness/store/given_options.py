"""The options of a run that the rest of its manifest does not show, kept for a rerun to use."""

from pydantic import JsonValue

from statewitness.core.config import load_config
from statewitness.core.masking import HIDDEN, mask
from statewitness.core.options import RULES, Options
from statewitness.core.providers import Address

_KEPT = {
    *("phrasings", "customer", "language", "judge", "reader", "config", "base_url", "agent_image"),
    *("max_calls", "max_tokens", "max_cost", "timeout", "concurrency"),
}


def given_options(options: Options) -> dict[str, JsonValue]:
    """Those that were set. One that holds a credential is stored masked, and so must be given again."""
    given = options.model_dump(mode="json", include=_KEPT & options.model_fields_set, exclude_none=True)
    if not options.reader and load_config(options).reader:
        given["reader"] = RULES
    if options.base_url and not _is_public(options.base_url):
        given["base_url"] = HIDDEN
    return {name: mask(value) if isinstance(value, str) else value for name, value in given.items()}


def with_graders(played: dict[str, JsonValue] | None, regrade: Options) -> dict[str, JsonValue] | None:
    """A run's options, with the reader and the judge that it was graded again with."""
    if played is None:
        return None
    given = given_options(regrade)
    graders = {name: given[name] for name in ("reader", "judge") if getattr(regrade, name)}
    servers = {name: given[name] for name in ("config", "base_url") if graders and name in given}
    return servers | played | graders


def _is_public(url: str) -> bool:
    try:
        address = Address.of(url)
    except ValueError:
        return False
    return not address.secrets and not address.path_tokens
