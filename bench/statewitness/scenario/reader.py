"""Reading scenario files, with each domain and background made only once."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple

from statewitness.core.codes import CODES
from statewitness.core.document import read_document, validate
from statewitness.core.files import missing, read_text
from statewitness.core.history import Ending
from statewitness.core.place import Place
from statewitness.scenario import read_calls
from statewitness.scenario.backgrounds import load_background
from statewitness.scenario.format import AlternativeKeys, ScenarioFile, as_stub
from statewitness.scenario.given import Given, look_up, read_each
from statewitness.scenario.keys import FactKeys, FindKeys, RubricKeys
from statewitness.scenario.read_changes import read_rules, read_target
from statewitness.scenario.read_customer import read_identity, read_script, read_ticket
from statewitness.scenario.read_knowledge import read_knowledge
from statewitness.scenario.scenario import Fact, Outcome, Scenario
from statewitness.scenario.values import parse_time
from statewitness_sandbox import BadInput, Check
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.world import InitialState, LiveDomain, WorldDefinition
from statewitness_sandbox.errors import unknown
from statewitness_sandbox.hashing import digest
from statewitness_sandbox.loading import load_object
from statewitness_sandbox.sources import code_digest

# The start time where neither the domain nor the scenario sets one.
DEFAULT_START = datetime(2026, 1, 1, 9)

_NO_SOLUTION = {"solution": [{"say": "To be drafted."}]}

RELEASED_AS = {
    "39ffc71583eb6444": "25da35d8d7874a37",  # shop
    "f0793345b150fe85": "e8f4cffbdd40dd0b",  # the shop with its bulletins
    "82271eaea69e9b59": "61c81475cbed3a2b",  # operations
    "a3965d2febe8dab2": "7388b1592577a8f0",  # claims
    "e55a17f537d654a5": "c1cc625ee7897b33",  # quality
}
"""The hash in 0.1.0 of each built-in domain whose code has changed since, though its tools have not.

Keeping that hash lets stored runs resume, pair and be re-graded. If a tool changes, delete its line.
"""


@dataclass(frozen=True)
class _LoadedDomain:
    domain: WorldDefinition
    source: str
    attribute: str
    backend_digest: str | None = None

    @cached_property
    def digest(self) -> str:
        if self.backend_digest:
            return self.backend_digest
        code = digest(code_digest(self.source), self.attribute)
        return RELEASED_AS.get(code, code)


def real_time() -> datetime:
    """In UTC, and to the minute, which is as much as an agent is told."""
    return datetime.now(UTC).replace(tzinfo=None, second=0, microsecond=0)


class BadBackend(BadInput):
    """A mistake that each of a suite's scenarios would meet, and each time start the application to find."""


class Outline(NamedTuple):
    """What a scenario's file says, without its rows."""

    id: str
    file: ScenarioFile
    domain: DomainContract


class ScenarioReader:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._real_time = real_time()
        self._installed = {entry.name: entry.value for entry in entry_points(group="statewitness.domains")}
        self._domains: dict[str, _LoadedDomain] = {}
        self._backgrounds: dict[tuple[object, ...], InitialState] = {}

    def read(self, path: Path, *, stub: bool = False) -> Scenario:
        """As a `stub`, it is read without its solution and target, and is fit only to draft from."""
        tree, place = read_document(path)
        if stub and isinstance(tree, dict):
            tree = as_stub(tree) | _NO_SOLUTION
        elif isinstance(tree, dict) and "customer" in tree and tree == as_stub(tree):
            validate(ScenarioFile, tree | _NO_SOLUTION, place)  # a misspelt key is the likelier cause
            raise place.error(
                "the key 'solution' is missing. Write one, or do the job once and have it drafted: "
                f"statewitness serve {path} --draft FILE, or "
                f"statewitness draft {path} --agent SPEC --out FILE"
            )
        file = validate(ScenarioFile, tree, place)
        if is_backend(file.domain):
            with (place / "domain").locate_errors():
                found = _find_backend_file(file.domain, path.parent)
            self._backend(found)  # its mistakes have a place of their own
        with (place / "domain").locate_errors():
            loaded = self._domain(file.domain, path.parent)
            _ = loaded.digest  # here, so that code without a source file is reported at this key
        domain = loaded.domain
        stated_time = parse_time(file.now, place / "now") if file.now else domain.now
        if stated_time and isinstance(domain, LiveDomain):
            raise (place / "now").error("a real application runs on the real clock. Remove this key.")
        now = self._real_time if isinstance(domain, LiveDomain) else stated_time or DEFAULT_START
        with (place / "policy").locate_errors():
            policy = (
                read_text(path.parent / file.policy) if file.policy else domain.policy.removeprefix("\ufeff")
            )
        policy = _policy_for_scenario(policy, domain, file, stated_time)
        _validate_codes_and_clauses(file, domain, place)
        with (place / ("data" if file.data else "domain")).locate_errors():
            background = self._background(loaded, now, path.parent / file.data if file.data else None)
        return _Source(path, file, place, loaded, policy, background).first

    def outline(self, path: Path) -> Outline:
        """Checks only the keys, and takes a twentieth of the time that `read` does."""
        file = validate(ScenarioFile, *read_document(path))
        return Outline(path.stem, file, self._domain(file.domain, path.parent).domain)

    def domain(self, name: str) -> DomainContract:
        return self._domain(name, Path()).domain

    def domain_source(self, name: str, folder: Path) -> str:
        """Where the domain is defined that a scenario in that folder names."""
        return self._domain(name, folder).source

    def _domain(self, name: str, folder: Path) -> _LoadedDomain:
        if is_backend(name):
            return self._backend(_find_backend_file(name, folder))
        file, colon, attribute = name.rpartition(":")
        if not colon and name not in self._installed:
            raise BadInput(unknown("domain", name, self._installed))
        source = (
            f"{nearest_file(file, folder) or (folder / file).resolve()}:{attribute}"
            if file.endswith(".py")
            else name
        )
        source = self._installed.get(name, source)
        if source not in self._domains:
            if not isinstance(domain := load_object(source), WorldDefinition):
                raise BadInput(f"{name} is not a Domain.")
            _validate_checks(domain)
            domain.validate()
            self._domains[source] = _LoadedDomain(domain, source, attribute)
        return self._domains[source]

    def _backend(self, path: Path) -> _LoadedDomain:
        # Both are slow to import.
        if path.suffix.lower() == ".json":
            from statewitness.scenario.benchmark_file import load_benchmark as load
        else:
            from statewitness.scenario.backend_file import load_backend as load

        if (source := str(path)) not in self._domains:
            try:
                backend, hashed = load(path)
            except BadInput as error:
                raise BadBackend(str(error)) from None
            self._domains[source] = _LoadedDomain(backend, source, "", hashed)
        return self._domains[source]

    def _background(self, loaded: _LoadedDomain, now: datetime, data: Path | None) -> InitialState:
        key = (loaded.source, now, data and data.resolve())
        if key not in self._backgrounds:
            self._backgrounds[key] = load_background(loaded.domain, loaded.source, self._seed, now, data)
        return self._backgrounds[key]


class _Source:
    """A file that has been read, from which its draws are made. They share the domain's background."""

    def __init__(
        self,
        path: Path,
        file: ScenarioFile,
        place: Place,
        loaded: _LoadedDomain,
        policy: str,
        background: InitialState,
    ) -> None:
        self._id = path.stem
        self._file = file
        self._place = place
        self._loaded = loaded
        self._policy = policy
        self._background = background
        self.first = self._resolve(0)

    def _redraw(self, draw: int) -> Scenario:
        if not draw or not self._file.given:
            return self.first
        drawn = self._resolve(draw)
        if drawn.hashes["rows"] == self.first.hashes["rows"]:
            return self.first
        return replace(drawn, initial_state=replace(drawn.initial_state, draw_of=self.first.initial_state))

    def _resolve(self, draw: int, start: datetime | None = None) -> Scenario:
        file, place, loaded, policy = self._file, self._place, self._loaded, self._policy
        background = replace(self._background, now=start) if start else self._background
        domain, now, number = loaded.domain, background.now, file.draw + draw

        def starting_at(other: datetime) -> Scenario:
            is_same = other == now if given.uses_time_of_day else other.date() == now.date()
            # A trial's plan names these faults.
            return scenario if is_same else replace(self._resolve(draw, other), faults=scenario.faults)

        # Seeded by the rows asked for, so that renaming or copying a file does not change them.
        # Nor does naming a row that is there already.
        written = {name: row for name, row in file.given.items() if isinstance(row, dict) or row.set_}
        asked_for = json.dumps(written, default=FindKeys.model_dump)
        with background.builder(asked_for + (f"/{number}" if number else "")) as builder:
            given = Given(domain, builder, now)
            for name, entry in file.given.items():
                given.add(name, entry, place / "given" / name)
            with (place / "given").locate_errors():
                initial_state = builder.build()
            customer = read_identity(file.customer, given, place / "customer")
            if customer and isinstance(domain, LiveDomain):
                row = given.find(domain.tables[str(domain.customer_table)], customer)[0].row
                initial_state = replace(initial_state, customer=row)
            script = read_script(file.customer, given, place / "customer")
            outcomes = read_calls.apply_expect(_outcomes(file, given, place), file, given, place)
            steps = place / "steps"
            scenario = Scenario(
                id=self._id,
                draw=draw,
                redraw=self._redraw,
                starting_at=starting_at,
                place=place,
                file=file,
                initial_state=initial_state,
                named=given.named,
                policy=policy,
                customer=customer,
                script=script,
                ticket=read_ticket(file.customer, script, given, place / "customer"),
                outcomes=outcomes,
                expected=read_calls.read_expected(file, given, place),
                banned=tuple(read_calls.read_bans(file.steps, given, steps)),
                allowed_tools=read_calls.read_allowed(file.steps, outcomes, given, steps),
                never_tell=read_each(_fact, file.never_tell, given, place / "never_tell"),
                never_promise=read_each(_fact, file.never_promise, given, place / "never_promise"),
                knowledge=read_knowledge(file.knowledge, given, place / "knowledge"),
                rubric=read_each(_rubric_item, file.rubric, given, place / "rubric"),
                allow=read_rules(file.allow, given, place / "allow"),
                passing=read_rules(file.passing, given, place / "passing"),
                forbid=read_rules(file.forbid, given, place / "forbid"),
                compensable=_compensable(file, given, place / "compensable"),
                required=read_each(read_calls.read_required, file.steps.required, given, steps / "required"),
                faults=read_each(read_calls.read_fault, file.faults, given, place / "faults"),
                events=read_each(read_calls.read_event, file.events, given, place / "events"),
                hashes={
                    "scenario": file_hash(file),
                    "policy": digest(policy),
                    "tools": loaded.digest,
                    "rows": initial_state.fingerprint,
                }
                | ({"knowledge": domain.knowledge_digest} if domain.knowledge_digest else {}),
            )
        if isinstance(domain, LiveDomain):
            # The date alone where that is enough, so that trials can share a model's replies.
            clock = f", and the time is {now:%H:%M}" if given.uses_time_of_day else ""
            dated = f"{policy.rstrip()}\n\nToday is {now:%A %Y-%m-%d}{clock} (UTC).\n"
            scenario = replace(scenario, policy=dated.lstrip())
        return scenario


def is_backend(domain: str) -> bool:
    """Whether it names the file of a back end, or that of an imported benchmark."""
    return domain.lower().endswith((".yaml", ".yml", ".json"))


def nearest_file(name: str, folder: Path) -> Path | None:
    """Relative to a scenario's folder, or else to the nearest one above it."""
    paths = (each / name for each in (folder.resolve(), *folder.resolve().parents))
    return next((path.resolve() for path in paths if path.is_file()), None)


def _find_backend_file(name: str, folder: Path) -> Path:
    if not (found := nearest_file(name, folder)):
        raise BadInput(missing(folder / name))
    return found


def file_hash(file: ScenarioFile) -> str:
    return digest(file.model_dump(exclude_defaults=True, exclude={"domain"}))


def _policy_for_scenario(
    policy: str, domain: DomainContract, file: ScenarioFile, now: datetime | None
) -> str:
    """The policy, followed by the scenario's permission and start time."""
    lines = [policy.rstrip()]
    if denied := [
        name for name, tool in domain.tools.items() if not (tool.through or tool.is_allowed(file.permission))
    ]:
        lines.append(f"You have the {file.permission} tier, so you may not call: {', '.join(denied)}.")
    if now:
        lines.append(f"This conversation starts on {now:%A %Y-%m-%d at %H:%M}.")
    return "\n\n".join(lines) + "\n" if lines[1:] else policy


def _validate_checks(domain: DomainContract) -> None:
    for check in domain.checks:
        if not isinstance(check, Check):
            raise BadInput(f'{check!r} is under checks, and needs the decorator @check(my_code="advice").')
    if taken := domain.codes.keys() & {*CODES, *Ending}:
        raise BadInput(f"the finding code {min(taken)} is built in. Give the domain's own another name.")


def _validate_codes_and_clauses(file: ScenarioFile, domain: DomainContract, place: Place) -> None:
    for code in file.severity:
        look_up("finding code", code, CODES | domain.codes, place / "severity" / code)
    for index, clause in enumerate(file.clauses):
        if clause not in domain.clauses:
            raise (place / "clauses" / index).error(unknown("clause", clause, domain.clauses))


def _fact(entry: FactKeys, given: Given, place: Place) -> Fact:
    wordings = tuple(given.fact(wording, place) for wording in entry.one_of)
    return Fact(wordings, "refusal" if entry.refusal else "exact")


def _rubric_item(entry: RubricKeys, given: Given, place: Place) -> str:
    return given.text(entry.item, place)


def _outcomes(file: ScenarioFile, given: Given, place: Place) -> tuple[Outcome, ...]:
    def outcome(keys: ScenarioFile | AlternativeKeys, here: Place) -> Outcome:
        tell, tell_place = (file.tell, place) if keys.tell is None else (keys.tell, here)
        return Outcome(
            target=read_target(keys.target, given, here / "target"),
            tell=read_each(_fact, tell, given, tell_place / "tell"),
            solution=tuple(read_calls.read_solution(keys.solution, given, here / "solution")),
            place=here,
        )

    others = (outcome(keys, place / "alternatives" / index) for index, keys in enumerate(file.alternatives))
    return (outcome(file, place), *others)


def _compensable(file: ScenarioFile, given: Given, place: Place) -> frozenset[str]:
    for index, name in enumerate(file.compensable):
        if given.table(name, place / index).has_money:
            raise (place / index).error(f"{name} holds money, which is never compensable.")
    return frozenset(file.compensable)
