"""Entries for `accept.failures` as YAML, to be pasted into a gate file."""

from collections.abc import Iterable, Sequence
from textwrap import indent

import yaml

from statewitness.gating.file import Gate
from statewitness.gating.known_failure import KnownFailure


class _Dumper(yaml.SafeDumper):
    """Entries share no value through an alias, so that each can be pasted alone."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_list(self, data: Iterable[object]) -> yaml.SequenceNode:
        """Names share a line."""
        items = list(data)
        is_flat = all(isinstance(item, str) for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=is_flat)

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


_Dumper.add_representer(list, _Dumper.represent_list)


def entries_yaml(entries: Sequence[KnownFailure], gate_file: Gate | None) -> tuple[str, str]:
    """The lines, without the keys that the gate file has already, and where in it they go."""
    items = [
        {
            key: value[0] if isinstance(value, list) and len(value) == 1 else value
            for key, value in keys.items()
        }
        for keys in (entry.model_dump(exclude_defaults=True) for entry in entries)
    ]
    dumped = yaml.dump(items, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**20)
    text = indent(dumped, "    ")
    if gate_file and "failures" in gate_file.accept.model_fields_set:
        return text, "under `failures:`, in place of any entry for the same failure"
    if gate_file and "accept" in gate_file.model_fields_set:
        return f"  failures:\n{text}", "under `accept:`"
    return f"\naccept:\n  failures:\n{text}", "at its end"
