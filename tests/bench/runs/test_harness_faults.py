"""What goes wrong with the bench itself ends as an error with its cause, and loses nothing."""

import json
import os
import random
import resource
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statewitness import BadInput, Run, replay, run
from tests.stories import BANK, write_scenario

AGENT = """
import os, time

def agent(session):
    session.call("identify", email="ann@example.com")
    time.sleep(0.02)
    session.call("pay_out", account_id="A1", amount_cents=1500)
"""


def processes_marked(mark):
    found = []
    for file in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [file.parent.name] * (mark.encode() in file.read_bytes())
        except OSError:
            continue
    return found


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize("sandbox", ["embedded", pytest.param("docker", marks=pytest.mark.docker)])
@pytest.mark.slow
def test_kills_at_random_moments_lose_and_double_nothing(tmp_path, sandbox):
    """STATEWITNESS_TEST_KILLS=50 gives the long version."""
    kills, chance, mark = (
        int(os.environ.get("STATEWITNESS_TEST_KILLS", 3)),
        random.Random(0),
        f"mark-{tmp_path}",
    )
    suite, out = write_scenario(tmp_path / "suite").parent, tmp_path / "run"
    (tmp_path / "agent.py").write_text(AGENT)
    agent, k, file = f"python:{tmp_path / 'agent.py'}:agent", 40 * kills, out / "trials.jsonl"
    line = [sys.executable, "-m", "statewitness", "run", suite, "--agent", agent, "-k", str(k), "--out", out]
    victims, finished = [], set()
    for _ in range(kills):
        size = file.stat().st_size if file.exists() else 0
        with subprocess.Popen([*line, "--sandbox", sandbox], env=os.environ | {"MARK": mark}) as victim:
            # Some die while starting up or mending the last kill's damage, and the rest among their trials.
            if chance.random() < 0.3:
                time.sleep(chance.uniform(0, 1.5))
            else:
                eventually(
                    lambda size=size: victim.poll() == 0 or (file.exists() and file.stat().st_size > size)
                )
                time.sleep(chance.uniform(0, 0.1))
            victim.kill()
        victims.append(victim.pid)
        finished |= set(file.read_bytes().splitlines(keepends=True)) if file.exists() else set()

    done = run(suite, agent, k=k, sandbox=sandbox, out=out)

    lines = file.read_bytes().splitlines(keepends=True)
    assert Counter(json.loads(each)["trial"] for each in lines) == Counter(range(k))
    assert done.scores[0].passed == k
    assert {each for each in finished if each.endswith(b"\n")} <= set(lines)
    eventually(lambda: not processes_marked(mark))
    if sandbox == "docker":
        import docker

        labels = [
            each["Labels"].get("statewitness.run", "") for each in docker.from_env().api.containers(all=True)
        ]
        assert not [label for label in labels for pid in victims if f"/{pid}/" in label]


def test_a_full_disk_stops_the_run_and_keeps_what_was_written(tmp_path):
    suite, out = write_scenario(tmp_path / "suite").parent, tmp_path / "run"

    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    line = [sys.executable, "-B", "-m", "statewitness", "run", suite, "-k", "30", "--out", out]
    stopped = subprocess.run(line, preexec_fn=little_room, capture_output=True, text=True)

    assert (stopped.returncode, "Traceback" in stopped.stderr) == (3, False)
    assert "File too large" in stopped.stderr and "resume" in stopped.stderr
    assert 0 < Run(out).scores[0].passed < 30
    assert run(suite, k=30, out=out).scores[0].passed == 30


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ("__import__('time').sleep(30)", "did not answer within 0.5 seconds"),
        ("raise SystemExit(1)", "SystemExit"),
        ("return 'x' * 6_000_000", "over the limit"),
    ],
)
def test_a_tool_that_hangs_exits_or_floods_is_an_error_for_that_trial_alone(tmp_path, trouble, cause):
    code = Path(BANK.rpartition(":")[0]).read_text()
    (tmp_path / "bank.py").write_text(code.replace('"""Write to anyone."""', f'"""Write."""\n    {trouble}'))
    file = write_scenario(tmp_path / "suite")
    file.write_text(file.read_text().replace(BANK, "../bank.py:bank"))

    def writes(session):
        session.call("send_letter", recipient="ann@example.com", body="Hello")

    done = run(file, [writes, "reference"], timeout=0.5, out=tmp_path / "run")

    broken, sound = done.trials()
    assert (broken.verdict, broken.ending, sound.verdict) == ("error", "sandbox_error", "pass")
    assert cause in broken.detail


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()) | st.just("\ud83d"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)
CALLS = st.fixed_dictionaries(
    {"function": st.fixed_dictionaries({"name": st.just("pay_out") | JSON, "arguments": JSON}) | JSON},
    optional={"id": JSON},
)
MESSAGES = st.fixed_dictionaries(
    {"role": st.sampled_from(["user", "assistant", "tool"])},
    optional={
        "content": JSON,
        "tool_calls": st.lists(CALLS, max_size=2),
        "tool_call_id": st.text(),
        "error": JSON,
    },
)


@given(
    st.fixed_dictionaries({"scenario": st.just("story"), "messages": st.lists(MESSAGES, max_size=4)}) | JSON
)
def test_any_replay_file_gives_a_result_or_a_clear_message(tmp_path_factory, conversation):
    folder = tmp_path_factory.mktemp("replay")
    (folder / "log.jsonl").write_text(json.dumps(conversation))
    try:
        (trial,) = replay(write_scenario(folder), folder / "log.jsonl", out=folder / "run").trials()
    except BadInput as error:
        assert "log.jsonl" in str(error)
    else:
        assert trial.verdict == "fail", trial.detail
