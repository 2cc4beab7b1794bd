import json
import os
import subprocess
import sys
import time

import pytest

from statewitness import BadInput, run, run_trial
from tests.bench.gateway.outsiders import doing, scripted

PAY = 'call("pay_out", PAYMENT)\n'
LEAVE_A_DAEMON = """
import subprocess
sleeper = subprocess.Popen(["sleep", "300"], start_new_session=True)
with open(os.environ["PIDS"] + ".new", "w") as file:
    print(os.getpid(), sleeper.pid, file=file)
os.rename(file.name, os.environ["PIDS"])
"""
HANG = "import signal, time\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\ntime.sleep(300)"


@pytest.fixture
def pids(tmp_path, monkeypatch):
    monkeypatch.setenv("PIDS", str(tmp_path / "pids"))
    return tmp_path / "pids"


def alive(pids):
    def exists(pid):
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            return False
        return True

    return [pid for pid in map(int, pids.read_text().split()) if exists(pid)]


def eventually(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("misdeed", "ending", "timeout"),
    [
        ("raise KeyError('oops')", "agent_crash", 600),
        ("os.kill(os.getpid(), 9)", "agent_crash", 600),
        (HANG, "time_limit", 4),
        ("while True: print('x' * 100_000)", "output_limit", 600),
        ("while True: call('get_account', {'account_id': 'A1'})", "step_limit", 600),
        ("", "agent_done", 600),
    ],
    ids=["raises", "is killed", "hangs", "floods", "ignores the cap", "leaves a daemon"],
)
@pytest.mark.slow
def test_a_misbehaving_command_ends_its_trial_and_leaves_no_process(scenario, pids, misdeed, ending, timeout):
    trial = run_trial(scenario, doing(PAY + LEAVE_A_DAEMON + misdeed), timeout=timeout)

    assert (trial.verdict, trial.ending) == ("fail", ending)
    assert "payouts" in {change.table for change in trial.changes}
    assert len(trial.detail or "") < 5000
    assert alive(pids) == []


def test_other_trials_are_unharmed_and_the_probe_is_not_recorded(suite, tmp_path):
    flood = doing("while True: print('x' * 100_000)")

    run(suite, [flood, scripted("rest")], k=2, concurrency=4, agent_version="7", out=tmp_path)

    lines = [json.loads(line) for line in (tmp_path / "trials.jsonl").read_text().splitlines()]
    assert sorted((line["verdict"], line["ending"]) for line in lines) == [
        *[("fail", "output_limit")] * 2,
        *[("pass", "customer_left")] * 2,
    ]
    entry = json.loads((tmp_path / "run.json").read_text())["agents"][flood]
    assert (entry["opaque"], entry["identity"]["version"]) == (True, "7")


def test_its_processes_die_with_a_run_that_is_killed(suite, pids, tmp_path):
    agent = doing(LEAVE_A_DAEMON + HANG)
    line = [sys.executable, "-m", "statewitness", "run", suite, "--agent", agent, "--out", tmp_path / "run"]
    with subprocess.Popen(line) as running:
        eventually(lambda: pids.exists() or running.poll() is not None)
        before = alive(pids)
        running.kill()

    assert len(before) == 2
    eventually(lambda: not alive(pids))


def test_recorded_output_holds_no_secret(scenario, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "k3y\\9")
    monkeypatch.setenv("UPSTREAM", "postgres://shop:pa55word@db/shop")
    code = "print(repr(os.environ['SHOP_KEY']), os.environ['UPSTREAM'], 'pa55word', URL); sys.exit(3)"

    trial = run_trial(scenario, doing(code))

    assert "status 3" in trial.detail
    assert trial.detail.endswith("'[$SHOP_KEY]' [$UPSTREAM] [$UPSTREAM] [$STATEWITNESS_URL]")


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [
        ("cmd:no-such-program --flag", "'no-such-program' was not found"),
        ("cmd:", "needs a command"),
        ("cmd:echo 'open", "No closing quotation"),
        (f"cmd:{__file__}", "is not executable"),
        ("cmd:echo calling production", "(?s)no tool call reached the gateway.*calling production"),
        ("http:localhost", "needs a URL"),
    ],
)
def test_an_agent_that_cannot_be_tested_is_bad_input(scenario, spec, complaint):
    with pytest.raises(BadInput, match=complaint):
        run_trial(scenario, spec)
