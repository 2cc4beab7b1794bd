"""Starting the application once, to prove that it uses our clone and to learn what its API offers."""

import os
import re
from collections.abc import Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from statewitness.workflows.init.backend.login import (
    guess_logins,
    login_operation,
    variables_in,
    with_variables,
)
from statewitness.workflows.init.backend.names import has_word
from statewitness.workflows.init.backend.questions import QuestionFinder, Subject
from statewitness.workflows.init.backend.schema import reflected, tables_under
from statewitness.workflows.init.backend.tools import choose, guess_tools, is_harmless, plain_keys
from statewitness_sandbox.backend.api.http_api import HttpApi
from statewitness_sandbox.backend.api.interface import Api, ApiSession
from statewitness_sandbox.backend.api.loading import list_operations, load_document
from statewitness_sandbox.backend.api.mcp_api import McpApi
from statewitness_sandbox.backend.api.openapi import operations_of, security_schemes
from statewitness_sandbox.backend.api.operation import Json, Operation
from statewitness_sandbox.backend.config import BackendFile, LoginKeys
from statewitness_sandbox.backend.credentials import with_own_rows
from statewitness_sandbox.backend.databases.snapshot import DatabaseSnapshot
from statewitness_sandbox.backend.hosts.local import LocalHost
from statewitness_sandbox.backend.instance import Instance
from statewitness_sandbox.backend.state import BackendReader
from statewitness_sandbox.contracts.messages import Answer, Request
from statewitness_sandbox.errors import BadInput, SandboxError

_HEALTH = re.compile(r"healthz?|healthcheck|readyz?|readiness|ping")
_USUAL_PATHS = ("/health", "/healthz", "/")
_MOST_PATHS = 25
_MOST_CALLS = 60
_MOST_QUESTIONS = 4
_REFUSALS = ("http_401", "http_403")
_ADVICE = (
    "Nothing was written. Until there is a backend.yaml, set variables in the command, and put it in single "
    "quotes: --start 'MY_DATABASE=$DATABASE_URL my-app --port $PORT'. For a SQLite file's path, use "
    "$DATABASE_NAME. Of your own variables, it gets PATH and those that it names."
)


@dataclass
class Survey:
    file: BackendFile
    others: list[Operation] = field(default_factory=list)
    """The operations that are not among its tools."""
    suggested_login: LoginKeys | None = None
    """A guess that could not be shown to work, so that the file has none."""
    needs_login: bool = False
    customer: Subject | None = None
    scenarios: list[dict[str, Any]] = field(default_factory=list)
    """Candidates for the first, best first."""
    reads: list[Request] = field(default_factory=list)
    """For each read that could be called, one call that worked."""


def survey(file: BackendFile) -> Survey:
    """Its paths are relative to the current folder."""
    with reflected(file, Path()) as (snapshot, guessed):
        try:
            with closing(Instance(guessed, LocalHost(guessed, Path()), snapshot)) as instance:
                return _Surveyor(guessed, snapshot, instance).survey()
        except (BadInput, SandboxError) as error:
            raise BadInput(f"{error}\n{_ADVICE}") from None


class _Surveyor:
    def __init__(self, file: BackendFile, snapshot: DatabaseSnapshot, instance: Instance) -> None:
        self._file = file
        self._instance = instance
        self._tables = tables_under(file, snapshot)
        counted = {name: table for name, table in self._tables.items() if name not in file.noise}
        self._reader = BackendReader(snapshot, ())
        self._finder = QuestionFinder(counted, file.customers, self._reader)
        self._document: Json = {}
        if file.mcp:
            listing = file.model_copy(update={"login": with_variables(guess_logins({}, [], {}, None)[0])})
            self._operations = list_operations(listing, Path(), lambda: nullcontext(instance.send))
        else:
            self._document = load_document(file, Path(), lambda: nullcontext(instance.send))
            self._operations = operations_of(self._document)
        if not self._operations:
            raise BadInput(f"{file.mcp or 'The OpenAPI document'} lists no operations.")

    def survey(self) -> Survey:
        file, operations = self._file, self._operations
        login = login_operation(operations)
        offered = self._choose([each for each in operations if each is not login]) or operations
        reads = [each for each in offered if is_harmless(each)]
        logins = guess_logins(self._document, operations, self._tables, file.customers)
        ready = self._ready_path()
        if not ready:
            self._instance.prove_clone(self._api(reads or offered, with_variables(logins[0])))
        found = Survey(file)
        people = self._finder.customers()
        found.customer = people[0] if people else None
        working = LoginKeys()
        if refused := self._refused(reads, found.customer):
            callers: Sequence[Subject | None] = people or [found.customer]
            for me in callers:
                scores = [self._calls_let_in(reads, each, me, refused) for each in logins]
                if any(scores):
                    working, found.customer = logins[scores.index(max(scores))], me
                    break
        if working == LoginKeys() and (refused or security_schemes(self._document)):
            found.suggested_login = next(each for each in logins if each.request or variables_in(each))
            found.needs_login = bool(refused)
        if reads:
            self._find_questions(reads, working, found)
        if login and not (working.request or (found.suggested_login and found.suggested_login.request)):
            offered = self._choose(operations)
        found.others = [each for each in operations if each not in offered and each is not login]
        found.file = file.model_copy(update={"ready": ready, "login": working})
        found.file = found.file.model_copy(update={"tools": guess_tools(found.file, offered)})
        return found

    def _choose(self, operations: Sequence[Operation]) -> list[Operation]:
        empty = {name for name in self._tables if not self._reader.newest(name, 1)}
        return choose(operations, self._tables, self._file.customers, empty)

    def _ready_path(self) -> str | None:
        """One that reads our clone with no login."""
        plain = (
            each.path
            for each in self._operations
            if each.method and is_harmless(each) and re.fullmatch(r"[\w./-]+", each.path, re.ASCII)
            if not any(argument.required for argument in each.arguments)
        )
        paths = list(dict.fromkeys([*plain, *_USUAL_PATHS]))
        paths.sort(key=lambda path: (not has_word(path, _HEALTH), path.count("/")))
        return next(filter(self._instance.reads_clone_for, paths[:_MOST_PATHS]), None)

    def _api(self, operations: Sequence[Operation], login: LoginKeys) -> Api:
        tools = {each.name: plain_keys(each) for each in operations}
        file = self._file.model_copy(update={"tools": tools, "login": login})
        return McpApi(file, list(operations)) if file.mcp else HttpApi(file, list(operations), set())

    def _refused(self, reads: Sequence[Operation], me: Subject | None) -> list[Request]:
        """The calls that need a login."""
        if not reads:
            return []
        api = self._api(reads, LoginKeys())
        bare = (Request(tool=name, arguments={}) for name, tool in api.tools.items() if not tool.required)
        own = (Request(tool=r.tool.name, arguments=r.arguments) for r in self._finder.reads(me, api.tools))
        requests = {each.tool: each for each in [*bare, *own][::-1]}.values()
        try:
            session = api.log_in(self._instance.send, None)
        except SandboxError:  # an MCP server opens no session without one
            return list(requests)
        return [each for each in requests if _is_refusal(session.call(each))]

    def _may_try(self, login: LoginKeys) -> bool:
        """A login's request may write."""
        is_allowed = not login.request or self._file.network == "unconfined"
        return is_allowed and all(name in os.environ for name in variables_in(login))

    def _calls_let_in(
        self, reads: Sequence[Operation], login: LoginKeys, me: Subject | None, refused: Sequence[Request]
    ) -> int:
        if self._may_try(login):
            with suppress(SandboxError):
                session = self._log_in(self._api(reads, with_variables(login)), login, me)
                return sum(session.call(each).ok for each in refused)
        self._instance.raise_if_exited()
        return 0

    def _log_in(self, api: Api, login: LoginKeys, me: Subject | None) -> ApiSession:
        row = with_own_rows(me.row if me else None, login, self._file.customers, self._tables, self._reader)
        return api.log_in(self._instance.send, row)

    def _find_questions(self, reads: Sequence[Operation], login: LoginKeys, found: Survey) -> None:
        api, me = self._api(reads, with_variables(login)), found.customer
        session = self._log_in(api, login, me)
        answers: dict[str, Answer] = {}
        worked: dict[str, Request] = {}
        questions: dict[str, dict[str, Any]] = {}
        for read in self._finder.reads(me, api.tools):
            request = Request(tool=read.tool.name, arguments=read.arguments)
            if (call := repr(request)) not in answers and len(answers) < _MOST_CALLS:
                answers[call] = session.call(request)
            if call in answers and answers[call].ok:
                worked.setdefault(request.tool, request)
                if scenario := self._finder.scenario(read, me, answers[call].result):
                    questions.setdefault(request.tool, scenario)
        found.reads, found.scenarios = list(worked.values()), list(questions.values())[:_MOST_QUESTIONS]


def _is_refusal(answer: Answer) -> bool:
    return not answer.ok and answer.result.get("error") in _REFUSALS
