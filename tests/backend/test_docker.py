import os
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import docker
import pytest
from docker.utils import tar
from sqlalchemy import make_url

from statewitness import BadInput, run
from statewitness.workflows.clean import clean
from statewitness_sandbox.docker.base import image_id
from statewitness_sandbox.docker.owner import LABEL
from tests.backend.postgres import new_database
from tests.backend.projects import DESK, configure, desk_project
from tests.backend.test_stubs import paying_desk
from tests.backend.test_world import cancels, play

pytestmark = pytest.mark.docker

POSTGRES = "statewitness-postgres:offline"
SETTINGS = ["WORKDIR /desk", "USER 4321", "ENV REGION=south", "EXPOSE 80", 'CMD ["python3", "app.py"]']
TOOLS = {
    "list_orders": {},
    "cancel_order": {"confirm": True, "phrases": ["cancel"]},
    "get_order": {},
    "create_refund": {"confirm": True, "phrases": ["refund"]},
    "environment": {"request": "GET /environment"},
    "crash": {"request": "POST /crash"},
    "reach": {"request": "POST /reach", "arguments": {"port": {"type": "integer"}}},
}


@contextmanager
def desk_image(engine):
    """Gives the `docker` keys of backend.yaml."""
    # A Dockerfile would make a layer for each setting, which takes seconds.
    container = engine.containers.create(POSTGRES, "true")
    try:
        container.put_archive("/", tar(DESK.parent, exclude=["*", "!desk"]))
        image = container.commit(changes=SETTINGS)
    finally:
        container.remove()
    yield {"image": image.id, "postgres_image": POSTGRES}
    engine.images.remove(image.id)


@pytest.fixture(scope="module")
def engine():
    with closing(docker.from_env()) as engine:
        yield engine


@pytest.fixture(scope="module")
def keys(engine):
    if not image_id(engine, POSTGRES):
        lacking = pytest.fail if os.environ.get("STATEWITNESS_TEST_NO_SKIPS") else pytest.skip
        lacking(f"no {POSTGRES}: run .ci/postgres-image")
    with desk_image(engine) as keys:
        yield keys


def containers_of(engine, pid):
    found = engine.api.containers(all=True, filters={"label": LABEL})
    return [each for each in found if each["Labels"][LABEL].split("/")[1] == str(pid)]


def graded(result):
    return sorted(
        (trial.agent, trial.scenario, trial.verdict, sorted(trial.codes)) for trial in result.trials()
    )


def test_on_postgresql_the_verdicts_are_the_local_ones_and_this_machine_is_out_of_reach(
    tmp_path, postgres_url, keys, engine
):
    schema = (
        (DESK / "schema.sql").read_text().replace("INTEGER PRIMARY KEY AUTOINCREMENT", "SERIAL PRIMARY KEY")
    )
    template = new_database(postgres_url, schema, ordinary=True)
    desk = desk_project(tmp_path, database=template, docker=keys, tools=TOOLS)
    ports, answers = [make_url(postgres_url).port], {}

    def vandal(session):
        session.call("cancel_order", order_id=21)
        answers.update({port: session.call("reach", port=port).result["answers"] for port in ports})

    local = run(desk, ["reference", "idle", vandal], concurrency=1, out=desk / "local")
    assert list(answers.values()) == [True]

    configure(desk, network=None, start="exit 1")
    ports += [5431, 5432]  # the way by which the template was copied, and the container's own server
    contained = run(desk, ["reference", "idle", vandal], concurrency=1, sandbox="docker", out=desk / "docker")

    assert list(answers.values()) == [False, False, True]
    assert graded(contained) == graded(local)
    assert sum(score.passed for score in contained.scores) == 2
    assert not containers_of(engine, os.getpid())


def test_on_sqlite_the_image_keeps_its_environment_and_a_crash_shows_its_log(tmp_path, keys, monkeypatch):
    monkeypatch.setenv("STRIPE_KEY", "live")
    monkeypatch.setenv("SHIFT", "night")
    keys = keys | {"env": {"AREA": "${SHIFT}-1"}}
    desk = desk_project(tmp_path, docker=keys, tools=TOOLS, network=None, inherit=["PATH", "SHIFT"])

    def agent(session):
        session.call("environment")
        session.call("crash")

    trial = play(desk, agent, sandbox="docker")

    seen = trial.calls[0].result
    assert (seen["REGION"], seen["SHIFT"], seen["AREA"], seen["PORT"]) == ("south", "night", "night-1", "80")
    assert "STRIPE_KEY" not in seen
    assert seen["PATH"] != os.environ["PATH"]
    assert trial.verdict == "error"
    assert "Out of widgets." in trial.detail


def test_the_stubs_are_within_reach(tmp_path, keys):
    start = "cd /tmp && printf 'rolls back' >reaction && python3 /desk/paying.py"
    desk = paying_desk(tmp_path, docker=keys | {"start": start})

    result = run(desk, "reference", concurrency=1, sandbox="docker", out=desk / "run")

    assert [trial.verdict for trial in result.trials()] == ["pass", "pass"]


@pytest.mark.parametrize(
    ("stated", "said"),
    [(None, "needs the application's image"), ({"image": "statewitness-nothing"}, "has no image")],
)
def test_a_missing_image_is_named(tmp_path, stated, said):
    with pytest.raises(BadInput, match=said):
        play(desk_project(tmp_path, docker=stated), cancels, sandbox="docker")


def test_after_a_kill_clean_leaves_no_container_and_no_clone(tmp_path, keys, engine):
    desk = desk_project(tmp_path, docker=keys | {"workers": ["sleep 600"]})
    program = (
        "import statewitness, time\n"
        "def agent(session):\n"
        "    print(flush=True)\n"
        "    time.sleep(60)\n"
        "statewitness.run('.', agent, only='cancel', sandbox='docker', out='run')\n"
    )
    with subprocess.Popen([sys.executable, "-c", program], cwd=desk, stdout=subprocess.PIPE) as victim:
        victim.stdout.readline()
        running = containers_of(engine, victim.pid)
        victim.kill()
    (clone,) = {mount["Source"] for each in running for mount in each["Mounts"]}
    assert len(running) == 3

    clean()

    assert not containers_of(engine, victim.pid)
    assert not Path(clone).exists()
