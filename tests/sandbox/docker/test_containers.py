"""Real containers: what confines them, and that none outlives its run."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from statewitness_sandbox.docker import owner
from statewitness_sandbox.docker.container import remove_container
from statewitness_sandbox.docker.sandbox import AHEAD, Docker
from statewitness_sandbox.errors import SandboxError
from tests.sandbox.docker.states import NOW, bank_state, call, misbehaving_state

pytestmark = pytest.mark.docker


@pytest.fixture
def sandbox(request, containers_of):
    with closing(Docker(**getattr(request, "param", {}))) as sandbox:
        yield sandbox
    assert containers_of(sandbox.run) == []


def wait_until(condition):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.05)


def test_a_container_is_locked_down(sandbox, engine, containers_of):
    with sandbox.world(misbehaving_state()) as world:
        assert call(world, "describe_confinement").result == {
            "uid": 65534,
            "capabilities": 0,
            "no_new_privileges": True,
            "read_only": True,
            "interfaces": ["lo"],
            "importable": [],
        }
        assert 0 < call(world, "spawn", most=100).result < 64
        assert call(world, "read_stdin").result == ""

    (container,) = containers_of(sandbox.run)
    limits = engine.api.inspect_container(container)["HostConfig"]
    assert (container["Mounts"], limits["LogConfig"]["Type"], limits["Memory"]) == ([], "none", 2**30)


def test_a_few_containers_start_ahead_and_each_serves_one_scenario(sandbox, containers_of):
    def ids():
        return {container["Id"] for container in containers_of(sandbox.run)}

    states = [bank_state() for _ in range(AHEAD + 1)]
    sandbox.prepare(states)
    wait_until(lambda: len(ids()) >= AHEAD)
    ahead = ids()
    assert len(ahead) == AHEAD

    for state in states * 2:
        with sandbox.world(state) as world:
            assert call(world, "get_account", account_id="A1").ok
    assert ahead < ids()
    assert len(ids()) == len(states)

    for state in states:
        sandbox.release(state)
    wait_until(lambda: not ids())


def test_a_killed_container_is_an_error_and_the_next_trial_gets_a_new_one(sandbox, engine, containers_of):
    state = bank_state()
    with sandbox.world(state) as world:
        (container,) = containers_of(sandbox.run)
        remove_container(engine.api, container["Id"])

        with sandbox.world(state) as later:
            assert call(later, "get_account", account_id="A1").ok
        with pytest.raises(SandboxError, match="killed"):
            call(world, "get_account", account_id="A1")
        with pytest.raises(SandboxError, match="killed"):
            world.breaches(NOW)


def test_a_container_that_exits_is_quoted(sandbox):
    with sandbox.world(misbehaving_state()) as world, pytest.raises(SandboxError, match="my last words"):
        call(world, "die")


@pytest.mark.parametrize("sandbox", [{"deadline": 2}], indirect=True)
def test_a_tool_that_hangs_runs_out_of_time_even_if_it_prints(sandbox, containers_of):
    state = misbehaving_state()
    with sandbox.world(state) as world, pytest.raises(SandboxError, match=r"(?s)within 2 s.*still thinking"):
        call(world, "hang")
    # Nothing has asked the engine to remove it: it does so itself, since its stdin was closed.
    wait_until(lambda: not containers_of(sandbox.run))

    with sandbox.world(state) as world:
        assert call(world, "get_account", account_id="A1").ok


def test_closing_ends_a_call_that_is_under_way(sandbox, containers_of):
    state = misbehaving_state()
    with sandbox.world(state) as world, ThreadPoolExecutor(1) as pool:
        hung = pool.submit(call, world, "hang_in_c")
        wait_until(hung.running)
        sandbox.close()

        assert containers_of(sandbox.run) == []
        with pytest.raises(SandboxError, match="removed"):
            hung.result()
    with pytest.raises(SandboxError, match="closed"):
        sandbox.world(state)


def test_closing_while_containers_start_leaves_none(sandbox, containers_of):
    sandbox.prepare([bank_state() for _ in range(50)])
    sandbox.close()

    assert containers_of(sandbox.run) == []


def test_a_domain_that_cannot_be_loaded_in_its_container_says_why(sandbox, containers_of):
    with pytest.raises(SandboxError, match="unknown name 'misspelt'"):
        sandbox.world(misbehaving_state("misspelt"))

    wait_until(lambda: not containers_of(sandbox.run))


def test_arguments_that_are_not_json_do_not_cost_the_container(sandbox):
    with sandbox.world(bank_state()) as world:
        with pytest.raises(SandboxError, match="JSON"):
            call(world, "get_account", account_id=object())
        assert call(world, "get_account", account_id="A1").ok


HOST = """
from statewitness_sandbox.docker.sandbox import Docker
from tests.sandbox.docker.states import call, misbehaving_state

sandbox = Docker()
with sandbox.world(misbehaving_state()), sandbox.world(misbehaving_state()) as world:
    print(sandbox.run, flush=True)
    call(world, "hang_in_c")
"""


def test_a_host_killed_outright_leaves_no_container(engine, containers_of):
    root = Path(__file__).parents[3]
    with subprocess.Popen([sys.executable, "-c", HOST], cwd=root, stdout=subprocess.PIPE, text=True) as host:
        try:
            run = host.stdout.readline().strip()
            idle, _stuck = containers_of(run)
            # As if the host had died between creating this one and starting it.
            engine.api.create_container(idle["ImageID"], labels={owner.LABEL: run})
        finally:
            host.kill()

    wait_until(lambda: not containers_of(run))
