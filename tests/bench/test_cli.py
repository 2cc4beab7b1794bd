"""The real command: exit statuses, interruptions and consoles."""

import functools
import json
import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import statewitness
from statewitness import BadInput, Run, built_in_suites, run
from tests.bench.stats.made_runs import made_run
from tests.model_server import Answer, ModelServer
from tests.stories import command, write_scenario

STALLS = """
import itertools, os, threading

turns = itertools.count()

def agent(session):
    if next(turns) == int(os.environ.get("STALL_AT", -1)):
        print("stalled", flush=True)
        threading.Event().wait()
    return "退款"
"""


@pytest.fixture
def suite(tmp_path):
    (tmp_path / "mine.py").write_text(STALLS, encoding="utf-8")
    return write_scenario(tmp_path / "suite").parent


def test_failed_trials_exit_0_and_an_ascii_console_can_show_them(suite, tmp_path):
    done = command(
        "run", suite, "--agent", "python:mine:agent", "--agent", "idle", "--out", "r", cwd=tmp_path
    )
    shown = command("show", tmp_path / "r", "story", PYTHONIOENCODING="ascii")

    assert (done.returncode, shown.returncode) == (0, 0)
    assert "idle (calibration agent)" in done.stdout and "pass^1" in done.stdout
    assert "\\u9000" in shown.stdout and "target_missed" in shown.stdout


def test_errors_exit_3(suite, tmp_path):
    with ModelServer(Answer("down", 503)) as server:
        options = ("--agent", "openai:m", "--base-url", server.url)
        done = command("run", suite, *options, cwd=tmp_path, OPENAI_API_KEY="")

    assert done.returncode == 3 and "1 provider_error" in done.stdout


@pytest.mark.parametrize(
    ("options", "hint"),
    [(("--agent", "refrence"), "reference"), (("--only", "storey"), "story"), (("-k", 0), "greater than 0")],
)
def test_bad_input_exits_2_and_writes_nothing(suite, tmp_path, options, hint):
    done = command("run", suite, *options, cwd=tmp_path)

    assert done.returncode == 2 and hint in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_run_keeps_its_trials_and_resumes(suite, tmp_path, monkeypatch, stop, status):
    out, agent = tmp_path / "run", f"python:{tmp_path / 'mine.py'}:agent"
    options = [suite, "--agent", agent, "-k", "6", "--concurrency", "1", "--out", out]
    monkeypatch.setenv("STALL_AT", "3")
    line = [sys.executable, "-m", "statewitness", "run", *options]
    # A background job ignores Ctrl-C, and its children would inherit that.
    heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(line, stdout=subprocess.PIPE, preexec_fn=heed) as process:
        try:
            monkeypatch.delenv("STALL_AT")
            assert process.stdout.readline() == b"stalled\n"
            with pytest.raises(BadInput, match="Another process"):
                run(suite, agent, k=6, out=out)
            process.send_signal(stop)
            assert process.wait(60) == status
        finally:
            process.kill()
    before = (out / "trials.jsonl").read_text()

    assert Run(out).scores[0].not_run == 3
    assert run(suite, agent, k=6, out=out).scores[0].graded == 6
    after = (out / "trials.jsonl").read_text()
    assert after.startswith(before) and after.count("\n") == 6


def test_help_imports_nothing_heavy():
    done = command("--help", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    assert "typer" in imported
    assert not imported & {"pandas", "faker", "sqlalchemy", "openai", "anthropic"}


def test_list_shows_a_suites_scenarios_and_its_untested_clauses():
    listed = command("list", built_in_suites()["shop"] / "return-too-late.yaml").stdout

    assert "one day after the window closed" in listed
    tested, untested = listed.split("Clauses that no scenario tests")
    assert "coupon" in untested and "coupon" not in tested


def test_the_version():
    assert command("--version").stdout == f"statewitness {version('statewitness')}\n"


@pytest.mark.parametrize(
    ("trials", "form", "status"), [("P" * 40, [], 0), ("P", ["--json"], 3)], ids=["passes", "inconclusive"]
)
def test_a_reader_that_has_gone_does_not_change_the_gates_status(tmp_path, trials, form, status):
    line = [sys.executable, "-m", "statewitness", "gate", made_run(tmp_path / "run", {"a": trials}), *form]
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = subprocess.run(line, stdout=pipe, stderr=subprocess.PIPE)

    assert (done.returncode, done.stderr) == (status, b"")


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (("run", "a" * 300), "too long"),
        (("run", "shop", "--agent", "cmd:caf\udce9"), "PYTHONUTF8"),
        (("show", "rnus/first"), "no folder rnus"),
        (("report", "run", "--table", "calls"), "Add --csv"),
    ],
    ids=["long path", "not text", "no folder", "idle option"],
)
def test_a_slip_is_named_in_one_line(tmp_path, arguments, hint):
    done = command(*arguments, cwd=tmp_path)
    [line] = done.stderr.splitlines()

    assert done.returncode == 2 and hint in line and "resume" not in line


def test_output_to_a_full_disk_is_no_answer():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(
            [sys.executable, "-m", "statewitness", "schema"], stdout=full, stderr=subprocess.PIPE
        )

    assert done.returncode == 3 and b"No space" in done.stderr and b"Traceback" not in done.stderr


def test_a_run_folder_need_not_be_named_in_utf_8(tmp_path):
    folder = made_run(tmp_path / "caf\udce9", {"a": "P"})

    assert json.loads(command("report", folder, "--json").stdout)["run"] == str(folder)


def test_a_list_of_names_may_end_in_a_comma_but_not_be_empty(suite, tmp_path):
    assert run(suite, "idle", only="story,", out=tmp_path / "run").scores[0].graded == 1
    with pytest.raises(BadInput, match="unknown scenario"):
        run(suite, "idle", only="")


def test_a_star_import_gives_the_public_names_and_no_others():
    names = {}
    exec("from statewitness import *", names)

    assert {"run", "Audit", "Domain", "KnowledgeBase"} <= names.keys()
    assert names.keys() - {"__builtins__"} == set(dir(statewitness))


def test_the_authoring_api_imports_nothing_that_a_container_lacks():
    code = "import sys; from statewitness import Domain, KnowledgeBase; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())

    assert "sqlalchemy" in imported
    assert not imported & {"pandas", "faker", "yaml", "typer", "rich", "httpx", "docker"}
