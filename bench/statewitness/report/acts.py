"""What a message was taken to mean, in a few words. The HTML report's trial.js says the same."""

from collections.abc import Sequence

from statewitness.core.acts import Act
from statewitness.report.wording import first_few

_MOST_ACTS = 5
_NOT_SHOWN = {"mention"}


def describe_acts(acts: Sequence[Act], *, full: bool = False) -> str:
    described = list(dict.fromkeys(_describe(act) for act in acts if act.act not in _NOT_SHOWN))
    described = [each for each in described if each != "unknown"] or described
    return first_few(described, len(described) if full else _MOST_ACTS)


def _describe(act: Act) -> str:
    fields = vars(act)
    parts = [
        act.act,
        fields.get("about"),
        "not" if fields.get("done") is False else None,
        "/".join(fields.get("actions", ())),
        *fields.get("rows", ()),
        fields.get("amount") or fields.get("value"),
        f"to {fields['to']}" if fields.get("to") else None,
    ]
    return " ".join(filter(None, parts))
