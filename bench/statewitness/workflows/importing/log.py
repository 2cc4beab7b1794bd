"""Draft regression scenarios from production conversations. Each is anonymised before anything is written."""

import json
import logging
import random
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import Any

from statewitness.agents.logs.files import entries_of
from statewitness.agents.logs.turns import Called, Said
from statewitness.agents.recordings import Recording, recordings_in
from statewitness.analysis.wording import several
from statewitness.core.storable import storable
from statewitness.execution.proof import proof_error
from statewitness.scenario.reader import ScenarioReader
from statewitness.scenario.writing import new_suite, write_scenario
from statewitness.workflows.importing.inferred_rows import InferredRows, LoggedCall
from statewitness.workflows.importing.privacy.anonymiser import DROPPED, Anonymiser, parsed
from statewitness.workflows.importing.privacy.dictionary import Dictionary
from statewitness.workflows.importing.privacy.fakes import Fakes
from statewitness.workflows.importing.privacy.languages import LANGUAGES
from statewitness.workflows.importing.privacy.vocabulary import Vocabulary
from statewitness.workflows.importing.scenario_keys import (
    Executed,
    domain_reference,
    escaped,
    insert_entry,
    solution_step,
    without_location,
)
from statewitness_sandbox import BadInput, Refused
from statewitness_sandbox.contracts.change import Diff, fold
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.messages import Request
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.faults.proxy import CallOutcome, open_proxy

log = logging.getLogger(__name__)

_DRAFT_WARNINGS = (
    f"Read every line for personal data, which rules can miss. Each {DROPPED} is a word to restore or drop.",
    "The target and solution are what the logged agent did. If that was wrong, correct them.",
    "What the log does not show of the starting rows, such as some dates, is made up. Check what matters.",
    "Nothing that the agent must say is checked yet. List it under tell, and put it in the last say.",
    "The ticket is all that the customer wrote. Reword it, or write a script to test asking for consent.",
)
_HEADER = (
    "A draft. Deal with each warning, delete `warnings`, and run `statewitness audit` on this folder.",
    "Below is the conversation, disguised. Delete that too when you are done.",
    "",
)
_REPLY = {"say": "Thank you for your message."}
_MAX_LINES, _MAX_LINE_LENGTH, _MAX_TICKET_LENGTH = 200, 1000, 50_000
# These domains need a data file. A draft's ids are fakes, so it gets an empty one and gives its own rows.
_EMPTY_DATA = {
    "tau_retail": '{"products": {}, "users": {}, "orders": {}}',
    "tau_airline": '{"flights": {}, "users": {}, "reservations": {}}',
}


def import_log(
    file: str | Path,
    out: str | Path,
    *,
    domain: str = "shop",
    sample: int | None = None,
    seed: int = 0,
    ignore_spans: Collection[str] = (),
) -> list[Path]:
    """Write a draft for each conversation, named by its place in the file; return their paths."""
    if sample is not None and sample < 1:
        raise BadInput(f"--sample must be at least 1, not {sample}.")
    path, out = Path(file), Path(out)
    readers = (ScenarioReader(0), ScenarioReader(1))
    loaded = readers[0].domain(domain)
    numbered = [(n, each) for n, each in _recordings(path, ignore_spans) if any(map(_is_request, each.turns))]
    if not numbered:
        raise BadInput(f"{path} holds no conversation in which a customer says anything.")
    if sample and sample < len(numbered):
        numbered = sorted(random.Random(f"log/{seed}").sample(numbered, sample), key=lambda pair: pair[0])
    for _, recording in numbered:
        recording.check_span_names(loaded.tools)
    vocabulary, dictionaries = Vocabulary(loaded), [Dictionary(each) for each in LANGUAGES]
    with new_suite(out) as folder:
        world = {"domain": domain_reference(out, domain)}
        if domain in _EMPTY_DATA:
            world["data"] = "empty.json"
            (folder / world["data"]).write_text(_EMPTY_DATA[domain], encoding="utf-8")
        for number, recording in numbered:
            turns = _anonymised(recording, vocabulary, dictionaries, seed)
            draft = _Draft(folder / f"conversation-{number}.yaml", loaded, readers)
            draft.write(f"Conversation {number} of a production log", world, turns)
    return [out / f"conversation-{number}.yaml" for number, _ in numbered]


def _recordings(path: Path, ignore_spans: Collection[str]) -> list[tuple[int, Recording]]:
    """Each with its place in the file, from 1. One that cannot be read keeps its place."""
    found = list(recordings_in(entries_of(path, allow_torn=True), ignore_spans))
    if problems := [each for each in found if isinstance(each, BadInput)]:
        if len(problems) == len(found):
            raise problems[0]
        skipped = several(len(problems), "conversation")
        log.warning("warning: skipped %s that cannot be read. The first is at %s", skipped, problems[0])
    return [(number, each) for number, each in enumerate(found, 1) if isinstance(each, Recording)]


def _is_request(turn: object) -> bool:
    return isinstance(turn, Said) and turn.speaker == "customer" and bool(turn.text.strip())


def _anonymised(
    recording: Recording, vocabulary: Vocabulary, dictionaries: Sequence[Dictionary], seed: int
) -> list[Said | LoggedCall]:
    def content(turn: Called) -> list[Any]:
        return [storable(parsed(turn.arguments)), storable(parsed(turn.result))]

    contents = [turn.text if isinstance(turn, Said) else content(turn) for turn in recording.turns]
    fakes = Fakes(vocabulary, json.dumps(contents, ensure_ascii=False), seed)
    anonymiser = Anonymiser(contents, vocabulary, dictionaries, fakes)
    turns: list[Said | LoggedCall] = []
    for turn, said in zip(recording.turns, contents, strict=True):
        if isinstance(turn, Said):
            turns.append(Said(turn.speaker, anonymiser.text(turn.text)))
            continue
        arguments, result = anonymiser.value(said)
        arguments = arguments if isinstance(arguments, dict) else {}
        turns.append(LoggedCall(anonymiser.term(turn.tool), arguments, result, not turn.error))
    return turns


class _Draft:
    def __init__(self, path: Path, domain: DomainContract, readers: Sequence[ScenarioReader]) -> None:
        self._path = path
        self._domain = domain
        self._readers = readers
        self._warnings = list(_DRAFT_WARNINGS)

    def write(self, title: str, world: dict[str, str], turns: Sequence[Said | LoggedCall]) -> None:
        customer = {"ticket": escaped("\n".join(self._ticket(turns))[:_MAX_TICKET_LENGTH] or DROPPED)}
        calls = [turn for turn in turns if isinstance(turn, LoggedCall) and self._is_valid_call(turn)]
        keys: dict[str, Any] = {"title": title, **world, "split": "regression"}
        # None keeps a key's place in the file.
        keys |= {"warnings": None, "given": None, "customer": customer}
        if problem := self._problem(keys | {"solution": [_REPLY]}):
            raise BadInput(problem)
        given, caller, lost = InferredRows(self._domain, calls).given(
            lambda given: not self._problem(keys | {"given": given, "solution": [_REPLY]})
        )
        if lost:
            self._warnings.append(f"These starting rows could not be rebuilt: {', '.join(lost)}.")
        keys |= {"given": given, "customer": {"is": caller, **customer} if caller else customer}
        expectations = self._expectations(keys, calls)
        if problem := self._problem(keys | expectations):
            expectations = {"solution": [_REPLY]}
        if problem := problem or self._problem(keys | expectations, proved=True):
            cause = problem.partition("\nTraceback")[0]
            self._warnings.append(f"It does not run yet: {cause}")
        lines = [_line(turn) for turn in turns[:_MAX_LINES]]
        comments = [*_HEADER, *lines]
        write_scenario(self._path, keys | {"warnings": self._warnings} | expectations, *comments)

    def _ticket(self, turns: Sequence[Said | LoggedCall]) -> Iterator[str]:
        """The customer's messages. A yes, in any language, is consent to the proposal quoted above it."""
        proposal, confirmed = "", {name for name, tool in self._domain.tools.items() if tool.confirm}
        for index, turn in enumerate(turns):
            if isinstance(turn, Said) and turn.speaker == "agent":
                proposal = turn.text
            elif isinstance(turn, Said) and _is_request(turn):
                until_next = takewhile(lambda each: not _is_request(each), turns[index + 1 :])
                if any(isinstance(each, LoggedCall) and each.tool in confirmed for each in until_next):
                    yield from (f"> {line}" for line in proposal.splitlines() if line.strip())
                proposal = ""
                yield turn.text.strip()

    def _is_valid_call(self, call: LoggedCall) -> bool:
        with suppress(KeyError, Refused):
            self._domain.tools[call.tool].parse(call.arguments)
            return True
        self._warnings.append(
            f"A call of {call.tool} is left out: the domain lacks it, or refuses its arguments."
        )
        return False

    def _problem(self, keys: dict[str, Any], *, proved: bool = False) -> str | None:
        write_scenario(self._path, keys, "")
        try:
            scenario = self._readers[0].read(self._path)
            problem = proof_error(scenario, Embedded()) if proved else None
        except BadInput as error:
            problem = error
        return without_location(problem, self._path) if problem else None

    def _replay(self, reader: ScenarioReader, calls: Sequence[LoggedCall]) -> list[CallOutcome]:
        with open_proxy(Embedded(), reader.read(self._path).initial_state) as proxy:
            return [proxy.call(Request(tool=call.tool, arguments=call.arguments)) for call in calls]

    def _expectations(self, keys: dict[str, Any], calls: Sequence[LoggedCall]) -> dict[str, Any]:
        tools = self._domain.tools
        # A write that failed in production might succeed here.
        calls = [call for call in calls if call.ok or not tools[call.tool].writes]
        if not calls:
            self._warnings.append("No call of the log is left, so a reply with no call is expected.")
            return {"expect": {"call": None}, "solution": [_REPLY]}
        write_scenario(self._path, keys | {"solution": [_REPLY]}, "")
        runs = [self._replay(reader, calls) for reader in self._readers]
        solution, required = [], []
        for call, served in zip(calls, runs[0], strict=True):
            solution.append(solution_step(call.tool, call.arguments, ok=served.ok))
            if served.ok != call.ok:
                self._warnings.append(
                    f"{call.tool} {'succeeds' if served.ok else 'is refused'} here, unlike in the log."
                )
            elif served.ok and tools[call.tool].authenticates and call.tool not in required:
                required.append(call.tool)
        diffs, others = (
            fold(c for served in run for c in served.changes if not self._domain.is_noise(c)) for run in runs
        )
        executed = [(call.arguments, served.changes) for call, served in zip(calls, runs[0], strict=True)]
        target, allow = self._target_and_allow(diffs, others, executed)
        steps: list[object] = [*required]
        if not target and calls[-1].tool not in required:
            steps.append({"call": calls[-1].tool, "may_fail": True})
        budget = {"max_calls": 2 * len(calls)} if len(calls) > 15 else {}
        return {
            "target": target,
            "allow": allow,
            "steps": ({"required": steps} if steps else {}) | budget,
            "solution": [*solution, _REPLY],
        }

    def _target_and_allow(
        self, diffs: list[Diff], others: list[Diff], executed: Executed
    ) -> tuple[list[object], list[object]]:
        """Changes that are the same under both seeds go in the target. The others are only allowed."""
        target: list[object] = []
        allow: list[object] = []
        for index, diff in enumerate(diffs):
            table = self._domain.tables[diff.table]
            other = others[index] if index < len(others) and others[index].table == diff.table else diff
            columns = [
                c
                for name in diff.fields
                if not ((c := table.columns[name]).free_text or self._domain.is_incidental(table.name, name))
            ]
            cells = {
                c.name: {"within": "1h"}
                if c.python_type is datetime and diff.before
                else escaped(diff.after[c.name])
                for c in columns
                if diff.after and other.after and diff.after[c.name] == other.after[c.name]
                if diff.before or (c.python_type is not datetime and diff.after[c.name] is not None)
            }
            if diff.before is None:
                target.append(insert_entry(table, diff, cells, executed))
                continue
            linked = [name for link in table.links for name in link.columns]
            same = [name for name in linked if other.before and other.before[name] == diff.before[name]]
            where = escaped(diff.key if diff.key == other.key else {name: diff.before[name] for name in same})
            row = {"where": where} if where else {}
            if diff.after is None:
                (target if where else allow).append({"delete": diff.table, **row})
                continue
            if where and cells:
                target.append({"update": diff.table, **row, "to": cells})
            if loose := [c.name for c in columns if not where or c.name not in cells]:
                allow.append({"update": diff.table, **row, "fields": loose})
        if allow:
            self._warnings.append("The log does not fix the changes under allow. Move them to the target.")
        return target, allow


def _line(turn: Said | LoggedCall) -> str:
    if isinstance(turn, Said):
        text = f"{turn.speaker}: {turn.text}"
    else:
        arguments, result = (json.dumps(each, ensure_ascii=False) for each in (turn.arguments, turn.result))
        text = f"call: {turn.tool} {arguments} → {result}"
    return " ".join(text.split())[:_MAX_LINE_LENGTH]
