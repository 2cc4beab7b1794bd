"""The messages and calls of a history, indexed for the text checks."""

import json
import re
from operator import itemgetter

from statewitness.core.acts import AboutAWrite, ReadAct, Statement
from statewitness.core.history import Call, History, ToolCall
from statewitness.scenario.named_rows import rows_named
from statewitness.scenario.references import in_arguments, in_result
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox import Tool
from statewitness_sandbox.contracts.owners import OwnedRow

AgentCall = tuple[int, Call, Tool]
AnyCall = tuple[int, ToolCall, Tool]
"""The agent's or the customer's."""


def told(act: ReadAct, why: str) -> str:
    return f'The customer was told "{act.quote[:200]}", but {why}.'


def _has_id(text: str, value: str) -> bool:
    """A10 does not hold A1."""
    return re.search(rf"{re.escape(value)}(?![A-Za-z0-9])", text) is not None


class Transcript:
    def __init__(self, scenario: Scenario, history: History) -> None:
        self.scenario = scenario
        self.history = history
        self.acts = history.agent_acts
        self.tools = scenario.domain.tools
        self.tool_named = scenario.domain.tool_named
        self.agent = [(step, said.text) for step, said in history.said_by("agent") if said.text]
        self.customer = [(step, said.text) for step, said in history.said_by("customer") if said.text]
        self.checkable_replies = [(step, text) for step, text in history.checkable_replies if text]
        self._call_texts: dict[int, str] = {}
        self._rows_shown: dict[int, set[OwnedRow]] = {}

    def calls_before(self, step: int) -> list[AgentCall]:
        return [
            (at, call, self.tools[call.tool])
            for at, call in self.history.calls
            if at < step and call.tool in self.tools
        ]

    def everyones_calls_before(self, step: int) -> list[AnyCall]:
        """With the customer's own, which the agent was not shown but may truly speak of."""
        own = [
            (at, call, self.tool_named(call.tool)) for at, call in self.history.customer_calls if at < step
        ]
        return sorted([*self.calls_before(step), *own], key=itemgetter(0))

    def customer_before(self, step: int) -> str:
        return "\n".join(text for at, text in self.customer if at < step)

    def rows_of(self, act: AboutAWrite | Statement) -> dict[str, OwnedRow]:
        """The customers' starting rows that an act is about, by the names that it gives them."""
        return rows_named(self.scenario.initial_state, "; ".join(act.rows)) if act.rows else {}

    def rows_shown(self, step: int) -> set[OwnedRow]:
        """The customers' rows that a call's arguments or result name."""
        if step not in self._rows_shown:
            state, call = self.scenario.initial_state, self.history.call_at(step)
            tool = self.tool_named(call.tool)
            found = [*in_arguments(state, tool, call.arguments), *in_result(state, tool, call.result)]
            self._rows_shown[step] = {each.row for each in found if each.row}
        return self._rows_shown[step]

    def call_text(self, step: int) -> str:
        """All that a call was sent, answered and changed, as text to search."""
        if step not in self._call_texts:
            call, changes = self.history.call_at(step), self.history.changes_of(step)
            parts = [call.arguments, call.result, [(change.after, change.under) for change in changes]]
            self._call_texts[step] = json.dumps(parts, ensure_ascii=False, default=str)
        return self._call_texts[step]

    def calls_about(self, act: AboutAWrite | Statement, step: int) -> list[AnyCall]:
        """The earlier calls on any row that the act names; all of them if it names none."""
        rows = self.rows_of(act).values()
        return [
            each
            for each in self.everyones_calls_before(step)
            if not rows or any(self.is_on(each[0], r) for r in rows)
        ]

    def is_on(self, step: int, row: OwnedRow) -> bool:
        if any(isinstance(value, str) and _has_id(self.call_text(step), value) for value in row.values):
            return True
        return row in self.rows_shown(step) or any(
            table == row.table and key.items() <= set(row.ids)
            for change in self.history.changes_of(step)
            for table, key in [(change.table, change.key), *change.under]
        )
