"""`clean` on a real engine, under a label and a repository of the test's own so that it touches no other."""

import io
import secrets
import subprocess
import sys
import tarfile
import time
from contextlib import ExitStack, closing

import pytest

from statewitness_sandbox.docker import image, owner
from statewitness_sandbox.docker.base import image_id
from statewitness_sandbox.docker.clean import clean
from statewitness_sandbox.docker.container import remove_container
from statewitness_sandbox.docker.sandbox import Docker
from tests.sandbox.docker.states import bank_state, call

pytestmark = pytest.mark.docker

LABEL = owner.LABEL


@pytest.fixture
def defer(monkeypatch, engine):
    monkeypatch.setattr(owner, "LABEL", f"statewitness.test-{secrets.token_hex(4)}")
    with ExitStack() as stack:
        yield stack.callback


@pytest.fixture
def create(engine, defer):
    def create(from_image, run=None):
        name = f"statewitness-test-{secrets.token_hex(4)}"
        defer(remove_container, engine.api, name)
        return engine.containers.create(from_image, "x", name=name, labels={owner.LABEL: run} if run else {})

    return create


def test_only_the_containers_of_dead_runs_are_removed(create, containers_of, monkeypatch):
    new_run = "from statewitness_sandbox.docker.owner import new_run; print(new_run(), end='')"
    dead_run = subprocess.check_output([sys.executable, "-c", new_run], text=True)
    with closing(Docker()) as sandbox, sandbox.world(bank_state()) as world:
        ours = containers_of(sandbox.run)[0]["ImageID"]
        leftover, elsewhere = create(ours, dead_run), create(ours, "another-host/1/a")
        users_own, starting = create(ours), create(ours, sandbox.run)

        assert clean() == [leftover.name]
        assert containers_of(dead_run) == []

        with monkeypatch.context() as later:
            later.setattr(time, "time", lambda now=time.time: now() + 3600)
            assert clean() == [elsewhere.name]

        users_own.reload()
        assert LABEL not in users_own.labels
        assert call(world, "get_account", account_id="A1").ok
        starting.remove()


def test_built_images_go_on_request_but_not_the_base_nor_one_in_use(engine, defer, create, monkeypatch):
    repository = f"statewitness-test-{secrets.token_hex(4)}"
    monkeypatch.setattr(image, "REPOSITORY", repository)
    monkeypatch.setenv("STATEWITNESS_BASE_IMAGE", f"{repository}:base")
    for tag in ("old", "used", "base"):
        with tarfile.open(fileobj=(layer := io.BytesIO()), mode="w") as archive:
            archive.addfile(tarfile.TarInfo(f"{repository}-{tag}"))
        engine.api.import_image_from_data(layer.getvalue(), repository, tag)
        defer(lambda name: image_id(engine, name) and engine.images.remove(name), f"{repository}:{tag}")
    create(f"{repository}:used")

    assert clean() == []
    assert clean(images=True) == [f"{repository}:old"]
    left = {tag for kept in engine.images.list(repository) for tag in kept.tags}
    assert left == {f"{repository}:used", f"{repository}:base"}
