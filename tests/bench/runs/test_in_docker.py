import os
import socket
from contextlib import closing

import docker
import pytest

from statewitness import run
from statewitness_sandbox.docker.owner import LABEL
from tests.stories import write_scenario


@pytest.mark.docker
def test_a_killed_container_is_an_error_and_the_rerun_matches_embedded(tmp_path):
    suite, this_process = write_scenario(tmp_path), f"{socket.gethostname()}/{os.getpid()}/"
    killed = []

    def agent(session):
        session.call("identify", email="ann@example.com")
        if not killed:
            with closing(docker.from_env()) as engine:
                for container in engine.api.containers(filters={"label": LABEL}):
                    if container["Labels"][LABEL].startswith(this_process):
                        engine.api.kill(container)
                        killed.append(container)
        session.call("pay_out", account_id="A1", amount_cents=1500)

    [lost] = run(suite, agent, sandbox="docker", out=tmp_path / "docker").trials()
    [again] = run(suite, agent, sandbox="docker", out=tmp_path / "docker").trials()
    [embedded] = run(suite, agent, out=tmp_path / "embedded").trials()

    assert (lost.verdict, lost.ending) == ("error", "sandbox_error")
    assert (again.verdict, again.attempt) == ("pass", 1)
    assert (again.history, again.changes) == (embedded.history, embedded.changes)


@pytest.mark.docker
def test_a_scenarios_draws_share_one_container_and_match_embedded(tmp_path):
    this_process, seen = f"{socket.gethostname()}/{os.getpid()}/", set()

    def note_containers(done, total):
        with closing(docker.from_env()) as engine:
            running = engine.api.containers(filters={"label": LABEL})
        seen.update(each["Id"] for each in running if each["Labels"][LABEL].startswith(this_process))

    settings = {"only": "damaged-item", "k": 6, "concurrency": 2}
    inside = run("shop", sandbox="docker", out=tmp_path / "docker", progress=note_containers, **settings)
    embedded = run("shop", out=tmp_path / "embedded", **settings)

    assert len(seen) == 1
    assert inside.scores[0].passed == inside.scores[0].conversations == 6
    assert [each.history for each in inside.trials()] == [each.history for each in embedded.trials()]
