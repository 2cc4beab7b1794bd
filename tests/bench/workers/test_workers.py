"""Trials played in other processes: on other cores, and on a real Dask cluster on loopback."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest

from statewitness import BadInput, Run, init, run, sweep
from statewitness.execution import local
from statewitness_sandbox.errors import SandboxError
from tests.bench.models.paid_model import A_TRIAL, PaidModel
from tests.bench.readers.fake_readers import RUDE, attentive, use_short_exam
from tests.model_server import ModelServer, turn
from tests.stories import BANK, write_scenario

pytestmark = pytest.mark.slow

AGENT = """
import os, time

def agent(session):
    time.sleep({pause})
    session.call("identify", email="ann@example.com")
    session.call("pay_out", account_id="A1", amount_cents=1500)
    with open({log!r}, "a") as log:
        print(os.getpid(), file=log)
"""


@pytest.fixture
def project(tmp_path):
    """A suite with its own copy of the bank, an agent, and the file in which the agent notes its process."""

    def make(pause=0):
        file = write_scenario(tmp_path / "suite")
        shutil.copy(BANK.rpartition(":")[0], tmp_path / "bank.py")
        file.write_text(file.read_text().replace(BANK, "../bank.py:bank"))
        (tmp_path / "agent.py").write_text(AGENT.format(pause=pause, log=str(tmp_path / "pids")))
        return tmp_path / "suite", f"python:{tmp_path / 'agent.py'}:agent", tmp_path / "pids"

    return make


def records(done):
    return [trial.model_dump(exclude={"seconds"}) for trial in done.trials()]


def start_workers_at_once(monkeypatch):
    for name, value in {
        "_WARM_UP_SECONDS": 0,
        "_CPU_BOUND_SHARE": 0,
        "_CPU_SECONDS_PER_WORKER": 1e-9,
    }.items():
        monkeypatch.setattr(local, name, value)


def test_other_cores_give_the_same_records_and_leave_no_process(project, tmp_path, monkeypatch):
    suite, agent, pids = project()
    alone = records(sweep(suite, agent, workers=1, out=tmp_path / "alone"))
    start_workers_at_once(monkeypatch)

    spread = records(sweep(suite, agent, workers=2, out=tmp_path / "spread"))

    assert spread == alone
    (other,) = set(map(int, pids.read_text().split())) - {os.getpid()}
    assert not Path(f"/proc/{other}").exists()


@pytest.mark.parametrize(("keys", "processes"), [({}, 2), ({"requests_per_minute": 1e6}, 1)])
def test_a_models_trials_use_other_cores_unless_it_has_a_rate_limit(
    project, tmp_path, monkeypatch, keys, processes
):
    suite, _, pids = project()
    with (tmp_path / "bank.py").open("a") as bank:
        bank.write(f"\nimport os\nwith open({str(pids)!r}, 'a') as log: print(os.getpid(), file=log)\n")
    start_workers_at_once(monkeypatch)
    with ModelServer(turn("No.")) as server:
        config = tmp_path / "statewitness.yaml"
        config.write_text(json.dumps({"agents": {"mine": {"model": "openai:m", "url": server.url} | keys}}))
        done = run(suite, "mine", config=config, k=60, concurrency=30, workers=2, out=tmp_path / "run")

    (score,) = done.scores
    assert score.graded == score.usage.requests == len(server.requests) == 60
    assert len(set(pids.read_text().split())) == processes


def test_a_worker_asks_the_same_customer_and_judge(project, tmp_path, monkeypatch):
    suite, agent, pids = project()
    (file,) = suite.iterdir()
    file.write_text(file.read_text() + "\nrubric: [Polite]")
    (tmp_path / "agent.py").write_text((tmp_path / "agent.py").read_text() + "    session.say('Paid.')\n")
    unmet = turn('{"reason": "It was curt.", "met": false, "certain": true}')
    with ModelServer(turn("Thanks. ###STOP###")) as customer, ModelServer(unmet) as judge:
        models = {
            "ann": {"model": "openai:a", "url": customer.url},
            "jo": {"model": "openai:j", "url": judge.url},
        }
        (tmp_path / "models.yaml").write_text(json.dumps({"models": models}))
        options = {"config": tmp_path / "models.yaml", "customer": "ann", "judge": "jo", "k": 6}
        start_workers_at_once(monkeypatch)
        done = run(suite, agent, workers=2, out=tmp_path / "run", **options)

    assert len(set(pids.read_text().split())) == 2
    assert len(customer.requests) == len(judge.requests) == 6
    assert {(t.customer, t.verdict, "rubric_unmet" in t.codes) for t in done.trials()} == {
        ("ann (a)", "fail", True)
    }


def test_a_worker_that_refuses_one_trial_finishes_its_others(project, tmp_path, monkeypatch):
    suite, agent, pids = project(pause=0.5)
    (file,) = suite.iterdir()
    later = Path(shutil.copy(file, suite / "z.yaml"))
    start_workers_at_once(monkeypatch)

    def progress(done, total):
        later.write_text(file.read_text() + "\nforbid: [clients]")

    done = run(suite, agent, k=3, concurrency=8, workers=2, progress=progress, out=tmp_path / "run")

    players = pids.read_text().split()
    assert done.scores[0].passed == len(players) == 6
    assert len(set(players)) == 2


def test_the_trials_of_a_worker_that_dies_are_played_here(project, tmp_path, monkeypatch):
    suite, agent, _ = project()
    file = tmp_path / "agent.py"
    fatal = f"    if os.getpid() != {os.getpid()}: open({str(tmp_path / 'died')!r}, 'w'); os._exit(9)\n"
    file.write_text(file.read_text() + fatal)
    start_workers_at_once(monkeypatch)

    done = run(suite, agent, k=12, concurrency=8, workers=2, out=tmp_path / "run")

    assert (tmp_path / "died").exists()
    assert done.scores[0].passed == len((done.path / "trials.jsonl").read_bytes().splitlines()) == 12


def test_the_replies_of_a_worker_that_dies_are_not_paid_for_again(tmp_path, monkeypatch, caplog):
    start_workers_at_once(monkeypatch)
    before = psutil.Process().children()
    with PaidModel() as server:

        def kill_the_worker(role, request):
            if len(server.requests) == 12:
                for child in set(psutil.Process().children()) - set(before):
                    child.kill()

        server.interfere = kill_the_worker
        done = run(agents="agent", k=2, concurrency=2, workers=2, **server.options(tmp_path))

    assert done.scores[0].passed == 2 and "A worker died" in caplog.text
    assert done.spent.requests == 2 * A_TRIAL.total() >= len(server.requests) - 1


def unguarded_script(folder, suite, agent):
    """The command of a user's script with no `__main__` guard, whose run starts a worker at once."""
    (folder / "script.py").write_text(f"""
import signal, statewitness
from statewitness.execution import local
local._WARM_UP_SECONDS, local._CPU_BOUND_SHARE, local._CPU_SECONDS_PER_WORKER = 0, 0, 1e-9
signal.signal(signal.SIGINT, signal.default_int_handler)
open({str(folder / "starts")!r}, "a").write("started ")
done = statewitness.run({str(suite)!r}, {agent!r}, k=8, concurrency=4, workers=2, out={str(folder / "run")!r})
assert done.scores[0].passed == 8
""")
    return [sys.executable, folder / "script.py"]


def test_a_script_runs_once_and_its_agent_may_print_and_read(project, tmp_path):
    suite, agent, pids = project()
    file = tmp_path / "agent.py"
    file.write_text(file.read_text() + "    os.write(1, b'noise' + os.read(0, 100))\n")

    subprocess.run(unguarded_script(tmp_path, suite, agent), stdin=subprocess.DEVNULL, check=True, timeout=60)

    players = pids.read_text().split()
    assert (len(players), len(set(players))) == (8, 2)
    assert (tmp_path / "starts").read_text() == "started "


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_waits_for_no_trial_and_leaves_no_worker(project, tmp_path, stop):
    suite, agent, pids = project()
    file = tmp_path / "agent.py"
    file.write_text(file.read_text() + "    time.sleep(500)\n")
    pids.touch()

    def alive():
        return {pid for pid in map(int, pids.read_text().split()) if is_running(pid)}

    with subprocess.Popen(unguarded_script(tmp_path, suite, agent)) as script:
        try:
            eventually(lambda: len(alive()) == 2)
            script.send_signal(stop)
            eventually(lambda: not alive())
        finally:
            script.kill()


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def process(*arguments, **options):
    with subprocess.Popen(
        [sys.executable, "-m", *arguments], stderr=subprocess.PIPE, text=True, **options
    ) as started:
        try:
            yield started
        finally:
            started.kill()


def announced(started, pattern):
    found = next(match[1] for line in started.stderr if (match := re.search(pattern, line)))
    threading.Thread(target=lambda: [*iter(started.stderr.readline, "")], daemon=True).start()
    return found


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The scheduler's address, and a way to start more workers. Two are running."""
    home, loopback = (
        tmp_path_factory.mktemp("cluster"),
        ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"),
    )
    with ExitStack() as stack:
        scheduler = stack.enter_context(
            process("distributed.cli.dask_scheduler", *loopback, "--port", "0", cwd=home)
        )
        address = announced(scheduler, r"Scheduler at:\s+(\S+)")

        def worker(**environment):
            options = (address, *loopback, "--nthreads", "1", "--no-nanny", "--local-directory", str(home))
            environment = os.environ | {"WORKERS_KEY": "from-the-worker"} | environment
            return stack.enter_context(
                process("distributed.cli.dask_worker", *options, cwd=home, env=environment)
            )

        for started in [worker(), worker()]:
            announced(started, "(Registered) to")
        yield address, worker


def test_a_cluster_gives_a_local_runs_results(project, cluster, tmp_path):
    suite, agent, pids = project()

    remote = records(sweep(suite, agent, cluster=cluster[0], out=tmp_path / "remote"))

    assert len(set(pids.read_text().split()) - {str(os.getpid())}) == 2
    assert remote == records(sweep(suite, agent, out=tmp_path / "local"))


def test_a_worker_killed_mid_run_loses_and_doubles_nothing(project, cluster, tmp_path):
    (address, worker), (suite, agent, pids) = cluster, project(pause=0.1)
    doomed = worker()
    announced(doomed, "(Registered) to")

    def progress(done, total):
        if done and str(doomed.pid) in pids.read_text().split():
            doomed.kill()

    run(suite, agent, k=30, cluster=address, progress=progress, out=tmp_path / "run")

    lines = [json.loads(line) for line in (tmp_path / "run/trials.jsonl").read_text().splitlines()]
    assert doomed.poll() == -9
    assert sorted((line["trial"], line["verdict"]) for line in lines) == [(n, "pass") for n in range(30)]


def test_a_dask_workers_replies_outlive_it_and_its_client(cluster, tmp_path):
    (address, worker), held, released = cluster, threading.Event(), threading.Event()
    doomed = worker(WORKERS_KEY="doomed")
    announced(doomed, "(Registered) to")
    with PaidModel() as server:
        options = server.options(tmp_path) | {"agents": "agent", "cluster": address, "k": 3}
        config = options["config"]
        config.write_text(config.read_text().replace('"retries"', '"key_env": "WORKERS_KEY", "retries"'))

        def interfere(role, request):
            if server.authorizations.count("Bearer doomed") == 3 and doomed.poll() is None:
                doomed.kill()
                doomed.wait()
            elif role == "judge" and doomed.poll() is not None:
                held.set()
                released.wait(60)

        server.interfere = interfere
        script = f"import statewitness; statewitness.run(**{json.dumps(options, default=str)})"
        with subprocess.Popen([sys.executable, "-c", script]) as client:
            assert held.wait(60)
            client.kill()
        released.set()
        # The client's files are taken off the workers, once they have given up on it.
        home = next(tmp_path.parent.glob("cluster*0"))
        # The dead worker's copy stays. os.walk passes over a folder that goes while it looks.
        eventually(lambda: sum("models.yaml" in files for *_, files in os.walk(home)) <= 1)
        lost = len(server.requests) - Run(options["out"]).spent.requests
        done = run(**options)

    assert 2 <= lost <= 3  # the dead worker's request, and those that the other two had in flight
    assert done.scores[0].passed == 3
    assert done.spent.requests == 3 * A_TRIAL.total() == len(server.requests) - lost


def test_a_worker_with_other_domain_code_is_refused(project, cluster, tmp_path, monkeypatch):
    # A domain named as a module is installed code, which each worker finds for itself.
    suite, agent, _ = project()
    file = suite / "story.yaml"
    file.write_text(file.read_text().replace("../bank.py:bank", "installed_bank:bank"))
    code, home = (tmp_path / "bank.py").read_text(), next(tmp_path.parent.glob("cluster*0"))
    (tmp_path / "installed_bank.py").write_text(code)
    (home / "installed_bank.py").write_text(code.replace("-= amount_cents", "-= amount_cents + 0"))
    monkeypatch.syspath_prepend(tmp_path)

    with pytest.raises(BadInput, match="is refused: it has other domain code"):
        run(suite, agent, cluster=cluster[0], out=tmp_path / "run")


def test_keys_come_from_the_workers_own_environment(project, cluster, tmp_path):
    with ModelServer(turn("No.")) as server:
        config = tmp_path / "statewitness.yaml"
        config.write_text(
            f"agents: {{mine: {{model: 'openai:m', url: '{server.url}', key_env: WORKERS_KEY}}}}"
        )

        done = run(project()[0], "mine", config=config, cluster=cluster[0], out=tmp_path / "run")

    assert done.scores[0].graded == 1
    assert server.authorizations == ["Bearer from-the-worker"]


def test_a_function_cannot_be_sent_to_a_cluster(project, cluster, tmp_path):
    with pytest.raises(BadInput, match="python:FILE:NAME"):
        run(project()[0], lambda session: None, cluster=cluster[0], out=tmp_path / "run")


def test_the_starter_project_runs_on_a_cluster(cluster, tmp_path, monkeypatch):
    init(tmp_path)
    monkeypatch.chdir(tmp_path)

    (score,) = run("scenarios", cluster=cluster[0], out=tmp_path / "run").scores

    assert (score.agent, score.passed) == ("mine", 2)


def test_a_run_stops_when_the_last_worker_has_died(project, tmp_path, monkeypatch):
    monkeypatch.setattr("statewitness.execution.cluster._NO_WORKER_SECONDS", 2)
    suite, agent, _ = project(pause=0.2)
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with process("distributed.cli.dask_scheduler", *loopback, "--port", "0", cwd=tmp_path) as scheduler:
        address = announced(scheduler, r"Scheduler at:\s+(\S+)")
        with process("distributed.cli.dask_worker", address, *loopback, "--no-nanny", cwd=tmp_path) as only:
            announced(only, "(Registered) to")

            with pytest.raises(SandboxError, match="has had no worker"):
                run(
                    suite,
                    agent,
                    k=50,
                    cluster=address,
                    out=tmp_path / "run",
                    progress=lambda done, _: done and only.kill(),
                )


def test_a_cluster_uses_the_runs_reader(project, cluster, tmp_path, monkeypatch):
    suite, agent, pids = project()
    (tmp_path / "agent.py").write_text((tmp_path / "agent.py").read_text() + f"    return {RUDE!r}\n")
    use_short_exam(tmp_path, monkeypatch)
    with ModelServer(attentive) as server:
        done = run(
            suite, agent, reader="openai:a", base_url=server.url, cluster=cluster[0], out=tmp_path / "run"
        )

    assert str(os.getpid()) not in pids.read_text().split()
    assert [(trial.verdict, trial.reader_usage.requests) for trial in done.trials()] == [("fail", 1)]
