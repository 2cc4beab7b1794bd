"""What is said while a run goes: a logged line at times, or a live display on a terminal."""

import json
import logging
import os
import pty
import queue
import subprocess
import sys
from contextlib import suppress
from logging.handlers import QueueHandler
from pathlib import Path

import pytest

from statewitness import regrade, run, sweep
from tests.bench.certifying.test_certify import LOOK, PAY, lavish, teller
from tests.model_server import Answer, ModelServer, turn
from tests.stories import command, write_scenario

OFTEN = {"STATEWITNESS_PROGRESS_SECONDS": "0.01"}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_scenario(tmp_path / "suite", LOOK, "look")
    write_scenario(tmp_path / "suite", PAY, "pay")


class Lines:
    """As `progress`, it holds the run until a line has been made from the counts as they now stand."""

    def __init__(self):
        self.logged, self.seen = queue.SimpleQueue(), []

    def __call__(self, *_):
        for _ in range(self.logged.qsize() + 2):
            line = self.logged.get(timeout=60).getMessage()
        self.seen.append(line)


@pytest.fixture
def lines(monkeypatch, caplog):
    monkeypatch.setenv("STATEWITNESS_PROGRESS_SECONDS", "0.01")
    caplog.set_level(logging.INFO, "statewitness.progress")
    lines, logger = Lines(), logging.getLogger("statewitness.progress")
    logger.addHandler(handler := QueueHandler(lines.logged))
    yield lines
    logger.removeHandler(handler)


def test_a_line_comes_in_the_middle_of_a_trial_and_a_resume_and_a_regrade_count_the_stored_ones(lines):
    def waiting(session):
        lines()
        return lavish(session)

    run("suite", waiting, concurrency=1, out="a")
    run("suite", waiting, concurrency=1, k=2, out="a")
    first, _, resumed, last = lines.seen
    for _ in range(2):
        regrade("a", out="b", progress=lines)

    assert "0 of 2 trials, time left not known yet" in first and "own spend is unknown" in first
    assert "2 of 4 trials, time left not known yet. 1 passed, 1 failed, 1 with a veto, 0 errored." in resumed
    assert "3 of 4 trials, about" in last
    for line in (lines.seen[7], lines.seen[-1]):
        assert "Re-grading: 4 of 4 trials, finishing. 2 passed, 2 failed, 2 with a veto" in line


def test_a_sweep_keeps_one_count_over_all_its_rounds(lines):
    [score] = sweep("suite", teller, kinds="slow,unavailable", progress=lines).scores

    assert f"{score.planned} of {score.planned} trials, finishing. {score.passed} passed" in lines.seen[-1]
    assert score.planned > 2


@pytest.mark.parametrize(
    ("prices", "cost"), [("", "cost unknown"), (", prices: {input: 1000, output: 0}", "at a cost of 0.2")]
)
def test_an_error_that_is_played_again_counts_once_and_money_is_shown_if_priced(lines, prices, cost):
    with ModelServer(Answer("refused", 401), turn("No.")) as server:
        config = f"agents: {{bot: {{model: 'openai:m', url: '{server.url}'{prices}}}}}"
        Path("statewitness.yaml").write_text(config, encoding="utf-8")
        run("suite", "bot", only="pay", out="a", progress=lines)
        errored = lines.seen[-1]
        run("suite", "bot", only="pay", out="a", progress=lines)

    assert errored.endswith("1 of 1 trial, finishing. 0 passed, 0 failed, 0 with a veto, 1 errored.")
    assert lines.seen[-1].endswith(f"1 failed, 0 with a veto, 0 errored. Spent 220 tokens, {cost}.")


def test_lines_go_to_standard_error_and_a_short_run_has_none():
    audited = command("audit", "suite", "--json", "--fresh", **OFTEN)
    short = command("run", "suite", STATEWITNESS_PROGRESS_SECONDS="600")

    assert json.loads(audited.stdout) and "Auditing: 0 of 2 scenarios" in audited.stderr
    assert "\x1b" not in audited.stderr and (short.returncode, short.stderr) == (0, "")


def test_python_is_quiet_unless_logging_asks(monkeypatch, capfd, caplog):
    monkeypatch.setenv("STATEWITNESS_PROGRESS_SECONDS", "0.001")

    run("suite", teller)

    assert capfd.readouterr() == ("", "") and not caplog.records


@pytest.mark.slow
def test_a_terminal_shows_the_counts_live():
    ours, theirs = pty.openpty()
    line, shown = [sys.executable, "-m", "statewitness", "run", "suite", "--agent", "idle"], b""
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):
            while text := terminal.read(4096):
                shown += text

    assert b"0 passed, 2 failed" in shown and b"\x1b[" in shown
