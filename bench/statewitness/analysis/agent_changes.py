"""How an agent's recorded settings differ between two runs."""

from collections.abc import Mapping
from dataclasses import dataclass

_QUOTED = ("model", "version", "card_version", "api", "api_version", "timeout")
"""The other settings are hashes, or commands and addresses, which do not belong in a pull request."""
_NAMES = {"base_url": "URL", "spec": "command or address", "api": "API", "api_version": "API version"}


@dataclass(frozen=True)
class AgentChange:
    setting: str
    before: str | None
    """None if it was not set, or is not one to quote."""
    after: str | None

    @property
    def words(self) -> str:
        name = _NAMES.get(self.setting, self.setting.replace("_", " "))
        if self.before is None and self.after is None:
            return f"{name} changed"
        return f"{name} {self.before or 'not given'} → {self.after or 'not given'}"


def agent_changes(before: Mapping[str, str], after: Mapping[str, str]) -> list[AgentChange]:
    return [
        AgentChange(key, before.get(key), after.get(key)) if key in _QUOTED else AgentChange(key, None, None)
        for key in {**before, **after}
        if before.get(key) != after.get(key) and (key != "api_version" or key in before)  # format 1 has none
    ]
