"""The words of a draft: what the customer knows and wants, what is said, and what must be told."""

from collections.abc import Mapping
from typing import Any

from statewitness.core.mentions import mentions
from statewitness.core.storable import leaves
from statewitness.workflows.drafting.calls import Calls
from statewitness.workflows.drafting.names import Names
from statewitness.workflows.drafting.plays import Play
from statewitness_sandbox.contracts.currencies import written
from statewitness_sandbox.contracts.identifiers import noun_of, snake_case
from statewitness_sandbox.contracts.money_columns import money_columns

Entry = dict[str, Any]


class Conversation:
    def __init__(self, shown: Play, names: Names, calls: Calls, amounts: Mapping[str, str]) -> None:
        self._history = shown.history
        self._scenario = shown.scenario
        self._tools = shown.scenario.domain.tools
        self._names = names
        self._calls = calls
        self._amounts = amounts
        self._steps = calls.steps()
        self._said = {step: message.text for step, message in shown.history.said_by("agent")}
        self._writes = [step for step, call in calls.kept.items() if self._tools[call.tool].writes]

    def details(self) -> list[str]:
        """References to what identified the customer."""
        references = dict(self._names.values())
        return [
            value
            for entry in self._steps.values()
            if self._tools[entry["call"]].authenticates
            for value in leaves(entry.get("with"), str)
            if value in references
        ]

    def wants(self) -> dict[int, Entry]:
        """For each write that the customer must confirm."""
        wants = {}
        for step in self._writes:
            if (tool := self._tools[self._steps[step]["call"]]).confirm:
                rows, verb = self._rows(step), snake_case(tool.name).replace("_", " ")
                want = {
                    "call": tool.name,
                    "with": {
                        n: each for n, each in self._steps[step].get("with", {}).items() if each in rows
                    },
                    "amount": self._amount(step),
                    "says": " ".join([verb, *map(self._spoken, rows[:1])]),
                }
                wants[step] = {key: value for key, value in want.items() if value}
        return wants

    def tell(self) -> list[str]:
        """The amounts that moved and were stated. If nothing moved, the values that were looked up."""
        last = max(self._writes, default=max(self._calls.kept, default=0))
        closing = "\n".join(text for step, text in self._said.items() if step > last)
        if self._writes:
            return [fact for amount, fact in self._amounts.items() if mentions(closing, amount)]
        asked = "\n".join(message.text for _, message in self._history.said_by("customer"))
        facts: dict[str, str] = {}
        for reference, found in self._names.values():
            assert found.column
            is_fact = found.column.money or (isinstance(found.value, str) and not found.column.free_text)
            if is_fact and found.table.name != self._scenario.domain.customer_table:
                text = self._names.written(reference)
                if len(text) > 3 and mentions(closing, text) and not mentions(asked, text):
                    facts.setdefault(text, reference)
        return list(facts.values())

    def as_said(self) -> list[Entry]:
        steps = self._calls.steps()
        words = {step: {"say": self._calls.text(text, step)} for step, text in self._said.items()}
        entries = self._calls.with_result_names(steps) | words
        return [entries[step] for step in sorted(entries)]

    def in_plain_words(self, tell: list[str], *, keeps_reply: bool) -> list[Entry]:
        """With words that the rules can follow."""
        steps, solution = self._calls.steps(), []
        last = max(self._said, default=-1)
        reply = self._calls.text(self._said[last], last) if keeps_reply and self._said else None
        wants = self.wants() if self._scenario.script else {}
        references = dict(self._names.values())
        if self._scenario.script and (details := [references[each] for each in self.details()]):
            asked = " and ".join(
                self._asked_as(each.table.name, each.column.name) for each in details if each.column
            )
            solution.append({"say": f"What is your {asked}?"})
        for step, entry in self._calls.with_result_names(steps).items():
            if want := wants.get(step):
                phrase = (self._tools[entry["call"]].phrases or snake_case(entry["call"]).split("_"))[0]
                about = " and ".join(map(self._spoken, self._rows(step))) or "it"
                amount = f" for {want['amount']}" if "amount" in want else ""
                solution.append({"say": f"Shall I {phrase} {about}{amount}?"})
            solution.append(entry)
        closing = "That is done." if self._writes else "I have looked into it."
        return [*solution, {"say": reply or " ".join([closing, *(f"It comes to {each}." for each in tell)])}]

    def _asked_as(self, table: str, column: str) -> str:
        words = self._scenario.domain.asked_as.get(f"{table}.{column}") or [column.replace("_", " ")]
        return words[0].removeprefix("your ")

    def _rows(self, step: int) -> list[str]:
        """The call's arguments that name starting rows."""
        unique = self._scenario.domain.identifiers.columns
        references = dict(self._names.values())
        return [
            value
            for value in self._steps[step].get("with", {}).values()
            if isinstance(value, str) and (found := references.get(value)) and found.column
            if found.column.name in unique[found.table.name]
        ]

    def _spoken(self, reference: str) -> str:
        """As people name the row: by a text, if it has one."""
        references = list(self._names.values())
        row = dict(references)[reference]
        unique = self._scenario.domain.identifiers.columns[row.table.name]
        texts = (
            name
            for name, each in references
            if (each.table, each.key) == (row.table, row.key) and isinstance(each.value, str)
            if each.column and each.column.name in unique
        )
        return next(texts, f"{noun_of(row.table.name).rpartition('_')[2]} {reference}")

    def _amount(self, step: int) -> str | None:
        """What the call pays out, if that is one amount."""
        tables = self._scenario.domain.tables
        paid = {
            written(abs(mark.amount(change.after)), mark.currency(change.after))
            for change in self._history.changes_of(step)
            if change.before is None and change.after
            for mark in money_columns(tables[change.table])
            if mark.pays_to
        }
        return self._amounts.get(paid.pop()) if len(paid) == 1 else None
