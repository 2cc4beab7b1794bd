import pytest

from statewitness import BadInput, audit, run
from statewitness.gating.decision import gate
from statewitness.workflows.init import init
from statewitness_sandbox.sources import data_files


@pytest.fixture
def project(tmp_path, monkeypatch):
    init(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_project_passes_its_audit_and_its_agent_passes_its_gate(project):
    run("scenarios", k=10, out="first")

    assert audit("scenarios").ok
    assert gate("first", config="gate.yaml").verdict == "pass"


@pytest.mark.docker
def test_the_project_runs_in_docker_as_it_is(project):
    trials = run("scenarios", ["reference", "mine"], sandbox="docker", out="first").trials()

    assert [trial.verdict for trial in trials] == ["pass"] * 4


def test_an_image_gets_the_files_read_on_import_but_no_hidden_ones(project):
    (project / ".env").write_text("KEY=1")
    with (project / "domain.py").open("a") as file:
        file.write("print((HERE / '.env').read_text())\n")

    assert list(data_files(f"{project}/domain.py:studio")) == ["policy.md"]


def test_init_never_overwrites(tmp_path):
    (tmp_path / "policy.md").write_text("mine")

    with pytest.raises(BadInput, match="never overwrites"):
        init(tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("policy.md", "mine")]
