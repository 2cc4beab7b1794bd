"""An engine that is absent, unfit or failing: what `doctor` and the sandbox say about it."""

import subprocess
import sys
from contextlib import closing

import pytest

from statewitness import BadInput
from statewitness_sandbox.docker.clean import clean
from statewitness_sandbox.docker.doctor import diagnose
from statewitness_sandbox.docker.sandbox import Docker
from statewitness_sandbox.errors import SandboxError
from tests.sandbox.docker.states import bank_state


def test_no_engine(socket_path):
    (check,) = diagnose()

    assert "no engine answers" in check.problem
    assert "systemctl start docker" in check.fix
    with closing(Docker()) as sandbox:
        sandbox.prepare([])
        with pytest.raises(BadInput, match="systemctl start docker"):
            sandbox.prepare([bank_state()])
    with pytest.raises(BadInput, match="no engine answers"):
        clean()


AS_NOBODY = """
import os
from statewitness_sandbox.docker.doctor import diagnose

if os.geteuid() == 0:
    diagnose()  # so that all is imported while it can still be read
    os.seteuid(65534)
print(diagnose())
"""


def test_no_permission_on_the_socket(mock_engine, socket_path):
    socket_path.chmod(0)

    said = subprocess.check_output([sys.executable, "-c", AS_NOBODY], text=True)

    assert "no permission" in said
    assert "usermod -aG docker" in said


def test_an_engine_for_windows_containers(mock_engine):
    mock_engine.answers["/version"][1]["Os"] = "windows"

    (check,) = diagnose()

    assert "windows containers" in check.problem
    assert "docker desktop engine use linux" in check.fix


@pytest.mark.parametrize("registry", [(500, {"message": "no route to the registry"}), None])
def test_no_base_image_and_a_registry_that_fails_or_is_silent(mock_engine, monkeypatch, registry):
    monkeypatch.setattr("statewitness_sandbox.docker.doctor._REGISTRY_SECONDS", 0.5)
    mock_engine.answers["/distribution/"] = registry

    engine, base = diagnose()

    assert (engine.found, engine.problem) == ("Docker 20.10 on linux/amd64", None)
    assert "-slim is not here" in base.problem
    assert "make_base.sh" in base.fix


def test_a_base_image_that_can_be_pulled_is_no_problem(mock_engine):
    mock_engine.answers["/distribution/"] = (200, {})

    assert [check.problem for check in diagnose()] == [None, None]


def test_a_base_image_that_cannot_be_pulled_is_bad_input(mock_engine):
    mock_engine.answers["/images/create"] = (500, {"message": "no route to the registry"})

    with closing(Docker()) as sandbox, pytest.raises(BadInput, match=r"(?s)no route.*make_base\.sh"):
        sandbox.prepare([bank_state()])


@pytest.mark.parametrize(
    ("attach", "cause"), [((500, {"message": "out of pipes"}), "out of pipes"), (None, "timed out")]
)
def test_each_container_that_failed_to_start_is_removed(mock_engine, monkeypatch, attach, cause):
    monkeypatch.setattr("statewitness_sandbox.docker.sandbox.ENGINE_SECONDS", 1)
    mock_engine.answers |= {
        "/images/": (200, {"Id": "sha256:1"}),
        "/attach": attach,
        "/containers/": (200, {}),
    }
    states = [bank_state(), bank_state()]

    with closing(Docker()) as sandbox:
        sandbox.prepare(states)
        with pytest.raises(SandboxError, match=cause):
            sandbox.world(states[0])

    created = {request.split("name=")[1] for request in mock_engine.requests if "/create" in request}
    removed = {r.split("/")[-1].split("?")[0] for r in mock_engine.requests if r.startswith("DELETE")}
    assert removed == created != set()


def test_closing_says_so_if_a_container_could_not_be_removed(mock_engine):
    mock_engine.answers |= {"/images/": (200, {"Id": "sha256:1"}), "/containers/": (500, {"message": "ill"})}
    sandbox = Docker()
    with pytest.raises(SandboxError, match="could not be started"):
        sandbox.world(bank_state())

    with pytest.raises(SandboxError, match="statewitness clean"):
        sandbox.close()


@pytest.mark.filterwarnings("ignore:docker-credential-absent")
@pytest.mark.parametrize("has_base", [False, True])
def test_a_missing_credential_helper_is_named(mock_engine, monkeypatch, tmp_path, has_base):
    (tmp_path / "config.json").write_text('{"credsStore": "absent"}')
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    if has_base:
        mock_engine.answers["/images/statewitness-base"] = (200, {"Id": "sha256:1"})

    with closing(Docker()) as sandbox, pytest.raises(BadInput, match=r"(?s)absent not installed.*credsStore"):
        sandbox.prepare([bank_state()])


def test_ssh_without_paramiko(monkeypatch):
    monkeypatch.delattr("docker.api.client.SSHHTTPAdapter", raising=False)
    monkeypatch.setenv("DOCKER_HOST", "ssh://nobody@engine.invalid")

    (check,) = diagnose()

    assert "needs the package paramiko" in check.problem
    assert "docker[ssh]" in check.fix
