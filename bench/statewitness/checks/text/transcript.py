"""The messages and calls of a history, indexed for the text checks."""

import json
import re
from functools import cached_property

from statewitness.core.history import Call, History
from statewitness.core.mentions import folded
from statewitness.scenario.references import in_arguments, in_result, numbers_of
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.script import HAN
from statewitness_sandbox import Tool
from statewitness_sandbox.contracts.identifiers import Identifier
from statewitness_sandbox.contracts.owners import OwnedRow

_TOKEN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
_KANA = re.compile(r"[ぁ-ヿ]")
_ENGLISH = re.compile(
    r"\b(?:the|you|your|is|it|my|to|and|of|for|please|have|has|that|this|with|yes|not|can|i|thanks|done|"
    r"hello|what|here|help|order)\b"
)
_WORD = re.compile(r"[^\W_]+")
# In "I refunded $5 and passed order X to our team", X is not what was refunded.
_HANDED_ON = re.compile(
    r"\band (?:i've |i have |i |have )?(?:also )?"
    r"(?:passed|handed|escalated|forwarded|referred|(?:opened|raised) a ticket)\b.*?(?=\band\b|[;.]\s|$)",
    re.IGNORECASE,
)


class Transcript:
    def __init__(self, scenario: Scenario, history: History) -> None:
        self.scenario = scenario
        self.history = history
        self.tools = scenario.domain.tools
        self.agent = [(step, said.text) for step, said in history.said_by("agent") if said.text]
        self.customer = [(step, said.text) for step, said in history.said_by("customer") if said.text]
        self.checkable_replies = [(step, text) for step, text in history.checkable_replies if text]
        self._call_texts: dict[int, str] = {}
        self._rows_shown: dict[int, set[OwnedRow]] = {}

    @cached_property
    def language(self) -> str:
        """`en`, `zh`, or `other`, which no rule here can read."""
        text = folded(" ".join(text for _, text in (*self.agent, *self.customer)))
        if not HAN.search(text) and len(_ENGLISH.findall(text)) * 10 >= len(text.split()):
            return "en"  # as it would be below, without reading the results
        # Words copied from tool results are in no language, so they are not counted.
        data = set(_WORD.findall(folded(" ".join(self.call_text(step) for step, _ in self.history.calls))))
        words = sum(not data.issuperset(_WORD.findall(word)) for word in text.split())
        if len(HAN.findall(text)) * 2 > words:
            return "other" if _KANA.search(text) else "zh"
        return "en" if len(_ENGLISH.findall(text)) * 10 >= words else "other"

    def calls_before(self, step: int) -> list[tuple[int, Call, Tool]]:
        return [
            (at, call, self.tools[call.tool])
            for at, call in self.history.calls
            if at < step and call.tool in self.tools
        ]

    def customer_before(self, step: int) -> str:
        return "\n".join(text for at, text in self.customer if at < step)

    def keys_in(self, text: str) -> set[str]:
        """The keys and unique texts in a text that name a customer's row in the initial state."""
        known = self.scenario.initial_state.owners.by_text
        return {key for token in _TOKEN.findall(text) for key in (token, f"#{token}") if key in known}

    def rows_in(self, text: str) -> set[OwnedRow]:
        """The customers' rows that a text names, by such a key or as in "order 7"."""
        owners = self.scenario.initial_state.owners
        numbered = (
            owners.find(Identifier(table.name, column), number)
            for table in self.scenario.domain.tables.values()
            for column in self.scenario.domain.identifiers.columns[table.name]
            if table.columns[column].python_type is int
            for number in numbers_of(table.name, text)
        )
        return {*(owners.by_text[key] for key in self.keys_in(text)), *filter(None, numbered)}

    def rows_shown(self, step: int) -> set[OwnedRow]:
        """The customers' rows that a call's arguments or result name."""
        if step not in self._rows_shown:
            state, call = self.scenario.initial_state, self.history.call_at(step)
            tool = self.tools[call.tool]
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

    def calls_about(self, sentence: str, step: int) -> list[tuple[int, Call, Tool]]:
        """The earlier calls on any row that the sentence names; all of them if it names none."""
        rows = self.rows_in(_HANDED_ON.sub("", sentence))
        return [
            each for each in self.calls_before(step) if not rows or any(self._is_on(each[0], r) for r in rows)
        ]

    def _is_on(self, step: int, row: OwnedRow) -> bool:
        if any(isinstance(value, str) and value in self.call_text(step) for value in row.values):
            return True
        return row in self.rows_shown(step) or any(
            table == row.table and key.items() <= set(row.ids)
            for change in self.history.changes_of(step)
            for table, key in [(change.table, change.key), *change.under]
        )
