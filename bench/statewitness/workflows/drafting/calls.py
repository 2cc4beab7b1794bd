"""A solution's calls, from a trial's. Arguments refer to starting rows and to earlier results."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from statewitness.core.history import Call
from statewitness.core.mentions import mentions
from statewitness.core.storable import leaves
from statewitness.workflows.drafting.names import Names
from statewitness.workflows.drafting.plays import Play
from statewitness.workflows.importing.scenario_keys import escaped, is_generated
from statewitness_sandbox import Tool
from statewitness_sandbox.contracts.identifiers import Identifier, looks_like_id, noun_of

_TOKEN = re.compile(r"(?=\S*\d)\S{8,}")
_FIELD = re.compile(r"\w+", re.ASCII)


class Calls:
    def __init__(self, shown: Play, names: Names) -> None:
        self._shown = shown
        self._names = names
        self._domain = domain = shown.scenario.domain
        last = {call.tool: step for step, call in shown.history.calls if call.was_accepted}
        self.kept = {
            step: call
            for step, call in shown.history.calls
            if call.ok or shown.history.changes_of(step) or last.get(call.tool) == step
        }
        """By step. A refused call is no part of the job if its tool was tried again."""
        self.generated: dict[Identifier, list[Any]] = {}
        """The ids that the services gave to new rows."""
        for step, change in shown.history.journal:
            table, sent = domain.tables[change.table], shown.history.call_at(step).arguments
            for name in domain.identifiers.columns[table.name] if change.before is None else ():
                if change.after and is_generated(table, name, change.after[name], sent):
                    self.generated.setdefault(Identifier(table.name, name), []).append(change.after[name])
        self._said = "\n".join(message.text for _, message in shown.history.said_by("customer"))
        self._result_names: dict[int, str] = {}
        self._used: set[int] = set()
        self.constants: Collection[object] = ()
        """Values from results that have turned out to be the same in every play."""

    def steps(self) -> dict[int, dict[str, Any]]:
        self._used.clear()
        return {step: self._step(step, call) for step, call in self.kept.items()}

    def with_result_names(self, steps: dict[int, dict[str, Any]]) -> dict[int, dict[str, Any]]:
        return {
            step: entry | {"as": self._result_names[step]} if step in self._used else entry
            for step, entry in steps.items()
        }

    def new_ids(self) -> list[Any]:
        return [value for values in self.generated.values() for value in values if value is not None]

    def holds_new_id(self, text: str) -> bool:
        """A number counts only as a part of a path or a code, since in a sentence it could be anything."""
        is_code = " " not in text
        return any(
            re.search(rf"(?<![^\W_]){re.escape(str(each))}(?![^\W_])", text)
            for each in self.new_ids()
            if isinstance(each, str) or (is_code and not re.fullmatch(r"[\d.:T+-]*", text))
        )

    def from_result(self, value: object, before: int) -> str | None:
        """A reference to the value in the first result that has it. A number must be in a field for ids."""
        made = [at for at, c in self._shown.history.journal if c.before is None and value in c.key.values()]
        earlier = sorted((at for at in self.kept if at < before), key=lambda at: at < min(made, default=0))
        for step in earlier:
            call = self.kept[step]
            for path in sorted(_paths(call.result, value), key=len):
                if isinstance(value, str) or not path or looks_like_id(path[-1]):
                    if step not in self._result_names:
                        noun = noun_of(call.tool).partition("_")[2] or "result"
                        self._result_names[step] = self._names.unused(noun)
                    self._used.add(step)
                    return "$" + ".".join([self._result_names[step], *path])
        return None

    def _step(self, step: int, call: Call) -> dict[str, Any]:
        tool = self._domain.tools[call.tool]
        arguments = {
            name: self._value(tool, name, value, step)
            for name, value in call.arguments.items()
            if name != "idempotency_key" or name in tool.required
        }
        entry = {"call": tool.name, "with": arguments, "fails": not call.ok}
        return {key: value for key, value in entry.items() if value}

    def _value(self, tool: Tool, field: str, value: Any, step: int) -> Any:
        if isinstance(value, dict):
            return {name: self._value(tool, name, each, step) for name, each in value.items()}
        if isinstance(value, list):
            return [self._value(tool, field, each, step) for each in value]
        if type(value) not in (str, int, float):
            return value
        takes = self._domain.identifiers.of_argument(tool, field)
        if self._is_new(field, takes, value) and (reference := self.from_result(value, step)):
            return reference
        if reference := self._starting_value(field, takes, value):
            return reference
        is_token = isinstance(value, str) and _TOKEN.fullmatch(value) and value not in self.constants
        if is_token and not mentions(self._said, value) and (reference := self.from_result(value, step)):
            return reference
        return self.text(value, step) if isinstance(value, str) else value

    def _is_new(self, field: str, takes: Identifier | None, value: object) -> bool:
        if isinstance(value, str) and not value.isdigit():
            return self.holds_new_id(value) and " " not in value
        ids = self.generated.get(takes, []) if takes else self.new_ids() if looks_like_id(field) else []
        return str(value) in map(str, ids)

    def _starting_value(self, field: str, takes: Identifier | None, value: object) -> str | None:
        names, domain = self._names, self._domain
        owned = self._shown.scenario.initial_state.owners.by_text.get(value) if type(value) is str else None
        if owned and not takes:
            takes = Identifier(owned.table, next(name for name, each in owned.ids if each == value))
        if takes and (reference := names.of_cell(domain.tables[takes.table], takes.column, value)):
            return reference
        for reference, found in names.values():
            assert found.column
            is_its_name = noun_of(found.column.name) == noun_of(field.removeprefix("expected_"))
            if found.column.money and not looks_like_id(field):
                is_equal = str(found.value) == str(value) or found.row[found.column.name] == value
                if is_equal and names.varies(reference, found):
                    return reference
            elif found.row[found.column.name] == value:
                is_text = isinstance(value, str)
                is_its_name |= is_text and reference.startswith(f"${field}.")
                if (is_its_name and is_text) or ((is_its_name or is_text) and names.varies(reference, found)):
                    return reference
        return None

    def text(self, text: str, step: int) -> str:
        """As a scenario writes it, with references for whatever another trial would have otherwise."""
        known: dict[str, str | None] = {each: None for each in self.new_ids() if isinstance(each, str)}
        for reference, found in self._names.values():
            assert found.column
            unique = self._domain.identifiers.columns[found.table.name]
            is_id = found.column.name in unique and isinstance(found.value, str)
            may_be_there = found.column.money or (len(str(found)) >= 3 and str(found) in text)
            if may_be_there and (is_id or self._names.varies(reference, found)):
                known.setdefault(self._names.written(reference), reference)
        for reference, found in self._names.values():  # `nightly-billing` is not `nightly-$flow.name`
            is_there = isinstance(whole := found.value, str) and " " not in whole and whole in text
            if is_there and any(name and part in whole for part, name in known.items()):
                known.setdefault(whole, reference)
        choices = "|".join(map(re.escape, sorted(filter(None, known), key=len, reverse=True))) or "(?!)"
        parts, end = [], 0
        for match in re.finditer(rf"(?<![A-Za-z0-9])(?:{choices})(?![A-Za-z0-9]|[.,]\d)", text):
            if name := known[match[0]] or self.from_result(match[0], step):
                runs_on = re.match(r"\w|\.\w", text[match.end() :])
                # The letter makes a dollar sign at the end be escaped too.
                parts += [escaped(text[end : match.start()] + "x")[:-1]]
                parts += [f"${{{name[1:]}}}" if runs_on else name]
                end = match.end()
        return "".join([*parts, escaped(text[end:])])

    def note_constants(self, plays: Collection[Play]) -> None:
        sent = [{leaf for call in each.calls for leaf in leaves(call.arguments, str)} for each in plays]
        self.constants = set.intersection(*sent)


def _paths(result: object, value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(result, dict | list):
        for field, each in result.items() if isinstance(result, dict) else enumerate(result):
            if _FIELD.fullmatch(str(field)):
                yield from _paths(each, value, (*path, str(field)))
    elif type(result) in (str, int) and str(result) == str(value):
        yield path
