"""An audit is reused only while nothing has changed, and is the same however it is made."""

import importlib
import logging
import time
from pathlib import Path
from textwrap import dedent
from unittest.mock import Mock

import pytest

from statewitness import audit
from statewitness.workflows.audit import auditor, fingerprint
from statewitness.workflows.audit.patching import is_patched
from statewitness_sandbox.sqlite.initial_state import SqliteState
from tests.stories import BANK, PAY_ANN, write_scenario

BANK_CODE = Path(BANK.rpartition(":")[0]).read_text(encoding="utf-8")
FREEZE = """
title: Freeze
domain: bank.py:bank
policy: policy.md
customer: {is: ann, ticket: Freeze A1.}
target: [{update: accounts, where: {id: A1}, to: {status: frozen}}]
solution: [{call: set_status, with: {account_id: A1, status: frozen}}]
"""


def append(file, text):
    file.write_text(file.read_text(encoding="utf-8") + text, encoding="utf-8")


@pytest.fixture
def suite(tmp_path):
    for name, text in {"bank.py": BANK_CODE, "freeze.yaml": FREEZE, "policy.md": "Be kind."}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


@pytest.fixture
def is_reused(suite, caplog):
    def audit_again(**options):
        caplog.clear()
        with caplog.at_level(logging.INFO, "statewitness"):
            audit(suite, **{"seeds": 1} | options)
        return "Nothing has changed" in caplog.text

    return audit_again


@pytest.fixture(autouse=True)
def product(tmp_path_factory, monkeypatch):
    """A file that stands for our own code, as it was before this process began."""
    file = tmp_path_factory.mktemp("product") / "checks.py"
    file.write_text("")
    monkeypatch.setattr(fingerprint, "_our_files", lambda: [file])
    monkeypatch.setattr(fingerprint, "IMPORTED_AT", time.time() + 600)
    monkeypatch.setattr(auditor, "is_patched", lambda: False)
    return file


def test_a_reused_audit_is_whole_and_plays_nothing(suite):
    append(suite / "freeze.yaml", "allow: [clients]\n")
    played = []

    first, second = (audit(suite, progress=lambda *done: played.append(done)) for _ in range(2))

    assert not first.ok
    assert second == first
    assert second.as_json() == first.as_json()
    assert played == [(1, 1)]


def test_any_change_ends_the_reuse(suite, is_reused, product):
    assert not is_reused()
    for file, text in [
        (suite / "freeze.yaml", "allow: [clients]\n"),
        (suite / "policy.md", " Be quick."),
        (suite / "bank.py", "LIMIT = 1\n"),
        (product, "STRICT = True\n"),
    ]:
        assert is_reused()
        append(file, text)
        assert not is_reused(), file
    for options in ({"seed": 1}, {"seeds": 2}, {"fresh": True}):
        assert not is_reused(**options), options


def test_a_function_replaced_in_memory_is_noticed(monkeypatch):
    monkeypatch.undo()
    assert not is_patched()
    for stand_in in (lambda *_: None, Mock()):
        monkeypatch.setattr(SqliteState, "reader", stand_in)
        assert is_patched()


def test_a_damaged_entry_is_made_again(is_reused, cache_folder):
    is_reused()
    for file in cache_folder.glob("audits/*"):
        file.write_text('{"key": ')

    assert [is_reused(), is_reused()] == [False, True]


@pytest.mark.parametrize(
    "code",
    [
        "import os",
        "import httpx",
        "rate = lambda data: data.read_text()",
        "def rate(): return open('rate').read()",
        "def due(): return datetime.now()",
    ],
)
def test_a_domain_that_can_read_what_is_not_hashed_is_always_audited(suite, is_reused, code):
    append(suite / "bank.py", code)

    assert [is_reused(), is_reused()] == [False, False]


def test_a_module_that_is_in_memory_as_it_once_was_is_always_audited(suite, is_reused, monkeypatch):
    (suite / "stale_rates.py").write_text("RATE = 1")
    append(suite / "bank.py", "import stale_rates")
    assert [is_reused(), is_reused()] == [False, True]

    with monkeypatch.context() as patch:
        patch.setattr(fingerprint, "IMPORTED_EARLIER", {importlib.import_module("stale_rates").__file__})
        assert not is_reused()
    monkeypatch.setattr(fingerprint, "IMPORTED_AT", (suite / "stale_rates.py").stat().st_mtime)
    assert not is_reused()


def test_processes_and_remembered_answers_change_no_result(tmp_path, monkeypatch):
    for number, extra in enumerate(["", "allow: [clients]\n", "passing: [accounts]\n"]):
        write_scenario(tmp_path, dedent(PAY_ANN) + extra, f"story-{number}")
    lent = []

    def wait_for_the_other(pool, tasks, audit_here, progress, share):
        def here(*task):
            deadline = time.monotonic() + 60
            while not pool._results and time.monotonic() < deadline:
                time.sleep(0.02)
            lent.append(len(pool._results))
            return audit_here(*task)

        return run(pool, tasks, here, progress, share=share)

    run = auditor.AuditPool.run
    monkeypatch.setattr(auditor, "_PAIRS_PER_PROCESS", 1)
    with monkeypatch.context() as patch:
        patch.setattr(auditor.AuditPool, "run", wait_for_the_other)
        shared = audit(tmp_path, seeds=1, workers=2)
    monkeypatch.setattr(SqliteState, "can_rewind", False)

    assert lent[0] > 0
    assert shared == audit(tmp_path, seeds=1, workers=1, fresh=True)


def test_a_world_with_random_ids_is_audited_as_it_is_run(suite, monkeypatch):
    (suite / "bank.py").write_text("import uuid\n" + BANK_CODE.replace('ctx.new_id("P")', "uuid.uuid4().hex"))
    (suite / "freeze.yaml").write_text(f"title: Pay\ndomain: bank.py:bank\n{dedent(PAY_ANN)}")

    result = audit(suite, seeds=1)
    monkeypatch.setattr(SqliteState, "can_rewind", False)

    assert result.ok
    assert result == audit(suite, seeds=1, fresh=True)


def test_a_tool_that_keeps_state_outside_the_database_fails_its_proof(suite):
    line = "    find(ctx, Account, account_id).status = status\n"
    once = f"    if account_id not in SEEN:\n    {line}    SEEN.add(account_id)\n"
    (suite / "bank.py").write_text(BANK_CODE.replace(line, once) + "SEEN = set()")

    (problem,) = audit(suite, seeds=1).scenarios[0].problems

    assert "keeps state outside the database" in problem.message
