"""From a trial to a scenario file that has been proved."""

import os
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from statewitness.core.document import read_document
from statewitness.core.record import Trial
from statewitness.execution.proof import proof_error
from statewitness.scenario.format import as_stub
from statewitness.scenario.reader import ScenarioReader
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.writing import as_typed, scenario_text
from statewitness.workflows.drafting.calls import Calls
from statewitness.workflows.drafting.changes import Changes, name_rows
from statewitness.workflows.drafting.conversation import Conversation
from statewitness.workflows.drafting.names import Names, given_of
from statewitness.workflows.drafting.noise import noise_between
from statewitness.workflows.drafting.plays import Play
from statewitness.workflows.importing.scenario_keys import without_location
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.world import LiveDomain, Sandbox

Keys = dict[str, Any]
_ORDER = ("title", "domain", "warnings", "given", "customer", "target", "allow", "passing", "steps", "tell")
_WATCH_SECONDS = 5


@dataclass(frozen=True)
class Draft:
    path: Path
    review: list[str]
    """What a person should check. The file starts with these as comments."""
    problems: list[str]
    """What must be fixed, such as a failed proof. They are the file's `warnings`, which fail `audit`."""
    noise: list[str]
    """Tables and columns that look like noise."""


def require_new(out: Path) -> None:
    """Called before the job is done, so that nobody does it in vain."""
    if os.path.lexists(out):
        raise BadInput(f"{out} already exists, and a draft never overwrites. Name another file.")
    if out.suffix.lower() not in (".yaml", ".yml"):
        raise BadInput(f"{out} is to be a scenario, so its name must end in .yaml.")
    out.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(out.parent, os.W_OK):
        raise BadInput(f"{out} cannot be written: its folder is read-only.")


def write_draft(scenario: Scenario, trial: Trial, out: Path, sandbox: Sandbox) -> Draft:
    if trial.ending.is_error or trial.ending.is_limit or trial.ending == "agent_crash":
        raise BadInput(
            f"The trial ended in {trial.ending}, so it shows no finished job. {trial.detail or ''}"
        )
    if not trial.calls and len(trial.history) < 2:
        raise BadInput("Nothing was done or said in the trial, so there is nothing to draft.")
    with ExitStack() as stack:
        # Beside the draft, so that its paths mean the same. A suite leaves out hidden files.
        scratch = out.with_name(f".drafting-{uuid.uuid4().hex[:8]}.yaml")
        stack.callback(scratch.unlink, missing_ok=True)
        drafter = _Drafter(Play(scenario, trial), scratch, sandbox, stack)
        keys = drafter.keys()
    lines = ["A draft. Review it, then audit it.", *(f"- {line}" for line in drafter.review)]
    with out.open("x", encoding="utf-8") as file:
        file.write(scenario_text(_ordered(keys | {"warnings": drafter.problems}), lines))
    return Draft(out, drafter.review, drafter.problems, drafter.noise)


class _Drafter:
    def __init__(self, shown: Play, scratch: Path, sandbox: Sandbox, stack: ExitStack) -> None:
        self.review = ["The target is what was done, right or wrong. Check it against the policy."]
        self.problems: list[str] = []
        self.noise: list[str] = []
        self._shown = shown
        self._scratch = scratch
        self._sandbox = sandbox
        self._stack = stack
        self._seed = shown.scenario.initial_state.seed
        self._readers = {seed: ScenarioReader(seed) for seed in (self._seed, self._seed + 1)}
        self._stub = _stub_keys(shown.scenario, scratch.parent)

    def keys(self) -> Keys:
        names, calls, again, other = self._replay(self._seed + 1) or self._replay_in_one_draw()
        late = self._late_tables()
        changes = Changes(self._shown, again, other, names, calls)
        self.review += dict.fromkeys(changes.review)
        if used := dict.fromkeys(call.tool for _, call in self._shown.history.customer_calls if call.changes):
            self.problems.append(
                f"The customer used {', '.join(used)}, and a draft plays only the agent's calls again. "
                "Add each to the solution as `customer_calls`, and check that the target has its changes."
            )
        self.problems += dict.fromkeys(changes.problems)
        self.noise = noise_between(self._shown, again)
        words = Conversation(self._shown, names, calls, changes.amounts)
        keys: Keys = {**self._stub, "target": changes.target, "passing": changes.passing}
        keys["allow"] = [*keys.get("allow", []), *changes.allow]
        keys["customer"] = self._customer(names, words)
        keys["tell"] = keys.get("tell") or words.tell()
        keys["steps"] = self._steps(calls, is_empty=not changes.target) | keys.get("steps", {})
        if not keys["tell"]:
            self.review.append("Nothing must be told to the customer. Add any such fact under tell.")
        first: tuple[Keys, str] | None = None
        for version, note in self._versions(keys, words):
            version["given"] = self._stub.get("given", {}) | names.added
            if late:  # a proof would pass or fail by chance
                return version
            if not (problem := self._proof_problem(version)):
                self.review += filter(None, [note])
                return version
            first = first or (version, problem)
        assert first
        self.problems.append(f"It does not pass its proof yet: {first[1]}")
        return first[0]

    def _late_tables(self) -> list[str]:
        """Such a change would be blamed on whichever trial is then under way."""
        domain = self._shown.scenario.domain
        if tables := domain.late_tables(_WATCH_SECONDS) if isinstance(domain, LiveDomain) else []:
            self.problems.append(
                f"The application changed {', '.join(tables)} after the trial had ended. In backend.yaml, "
                "list those under `noise` if they do not matter, or else raise `settle_seconds` and "
                "draft this again."
            )
        return tables

    def _replay(self, other_seed: int) -> tuple[Names, Calls, Play, Play] | None:
        """None if the calls do not go as they did when they are played under that seed."""
        scenarios = [self._read(self._stub, seed, stub=True) for seed in (self._seed, other_seed)]
        builders = [self._stack.enter_context(each.initial_state.builder("")) for each in scenarios]
        given, other_given = map(given_of, scenarios, builders)
        names = Names(given, other_given, scenarios[0].place)
        if customer := self._customer_row(names):
            names.of_row(customer)
        calls = Calls(self._shown, names)
        calls.steps()  # so that the rows that calls name are named first
        name_rows(self._shown, names)
        names.name_stated(self._shown.history.written_by_agent())
        solution = [*calls.with_result_names(calls.steps()).values(), {"say": "Done."}]
        keys = self._stub | {"given": self._stub.get("given", {}) | names.added, "solution": solution}
        try:
            read = [self._read(keys, seed) for seed in (self._seed, other_seed)]
        except BadInput as error:
            if other_seed != self._seed:
                return None
            raise BadInput(f"No draft could be made: {without_location(error, self._scratch)}") from None
        again, other = (Play.of(each, each.outcomes[0].calls, self._sandbox) for each in read)
        is_alike = [call.ok for call in again.calls] == [call.ok for call in other.calls]
        if other_seed != self._seed and not (is_alike and again.diffs.keys() == other.diffs.keys()):
            return None
        calls.note_constants([self._shown, again, other])
        return names, calls, again, other

    def _replay_in_one_draw(self) -> tuple[Names, Calls, Play, Play]:
        if not isinstance(self._shown.scenario.domain, LiveDomain):
            self.problems.append(
                f"It fits only the rows of --seed {self._seed}. State under given each row and value "
                "that the job depends on, and draft it again."
            )
        found = self._replay(self._seed)
        assert found
        return found

    def _customer_row(self, names: Names) -> Any:
        scenario = self._shown.scenario
        table = scenario.domain.customer_table
        return table and scenario.customer and names.lookup(scenario.domain.tables[table], scenario.customer)

    def _customer(self, names: Names, words: Conversation) -> Keys:
        keys = dict(self._stub["customer"])
        if row := self._customer_row(names):
            keys["is"] = names.of_row(row)
        elif self._shown.scenario.domain.customer_table:
            self.review.append("Say who the customer is under customer.is, or nobody's rows are off limits.")
        if self._shown.scenario.script:
            keys["knows"] = keys.get("knows") or list(dict.fromkeys(words.details()))
            if "wants" not in keys and (wants := words.wants()):
                keys["wants"] = list(wants.values())
                self.review.append("The customer agrees to what was done, under wants. Check the wording.")
        return {key: value for key, value in keys.items() if value}

    def _steps(self, calls: Calls, *, is_empty: bool) -> Keys:
        tools = self._shown.scenario.domain.tools
        called = list(dict.fromkeys(call.tool for call in calls.kept.values() if call.ok))
        required: list[object] = [name for name in called if tools[name].authenticates]
        tried = dict.fromkeys(call.tool for call in calls.kept.values() if call.tool not in required)
        if is_empty and tried:
            required.append({"call": list(tried)} | ({} if tried.keys() & called else {"may_fail": True}))
            self.review.append(
                "Nothing changed, so a look-up is required. Add to it any that would do as well."
            )
        budget = {"max_calls": 2 * len(calls.kept)} if len(calls.kept) > 15 else {}
        return ({"required": required} if required else {}) | budget

    def _versions(self, keys: Keys, words: Conversation) -> Iterator[tuple[Keys, str | None]]:
        """Those that keep most of what was said come first."""
        said, facts = words.as_said(), [each for each in keys["tell"] if isinstance(each, str)]
        reworded = "The rules could not follow what was said, so the solution has other words."
        if any("say" in step for step in said):
            if not keys["target"] and not keys["tell"]:
                refusal = {"tell": [{"refusal": True}], "solution": said}
                yield keys | refusal, "The reply reads as a refusal, so one must be told."
            yield keys | {"solution": said}, None
            yield keys | {"solution": words.in_plain_words(facts, keeps_reply=True)}, reworded
        else:
            reworded = "Nothing was said in the trial, so the solution's words are made up."
        yield keys | {"solution": words.in_plain_words(facts, keeps_reply=False)}, reworded

    def _read(self, keys: Keys, seed: int, *, stub: bool = False) -> Scenario:
        self._scratch.write_text(scenario_text(_ordered(keys), []), encoding="utf-8")
        return self._readers[seed].read(self._scratch, stub=stub)

    def _proof_problem(self, keys: Keys) -> str | None:
        is_portable = not (self.problems or isinstance(self._shown.scenario.domain, LiveDomain))
        for seed in self._readers if is_portable else [self._seed]:
            try:
                problem = proof_error(self._read(keys, seed), self._sandbox)
            except BadInput as error:
                problem = error
            if problem:
                text = without_location(problem, self._scratch).partition("\nTraceback")[0]
                return " ".join(text.split()) + ("" if seed == self._seed else f" (With --seed {seed}.)")
        return None


def _stub_keys(scenario: Scenario, folder: Path) -> Keys:
    """Those of the scenario that was played, for a file in this folder."""
    source = scenario.place.file
    keys: Keys = as_stub(as_typed(read_document(source)[0]))
    keys.pop("warnings", None)

    def moved(path: Path) -> str:
        with suppress(ValueError):  # on another drive
            return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
        return path.resolve().as_posix()

    for key in ("data", "policy"):
        if keys.get(key):
            keys[key] = moved(source.parent / keys[key])
    file, _, name = keys["domain"].rpartition(":")
    if isinstance(scenario.domain, LiveDomain):
        keys["domain"] = moved(Path(scenario.initial_state.source))
    elif file.endswith(".py"):
        keys["domain"] = f"{moved(source.parent / file)}:{name}"
    return keys | {"draw": scenario.file.draw + scenario.draw}


def _ordered(keys: Keys) -> Keys:
    return (
        dict.fromkeys(_ORDER)
        | {k: v for k, v in keys.items() if k != "solution"}
        | {"solution": keys.get("solution")}
    )
