import dataclasses
import json
import subprocess
import sys
from contextlib import closing
from importlib.metadata import version
from urllib.parse import parse_qs, urlsplit

import pytest

from statewitness import BadInput
from statewitness_sandbox.docker.base import MAKE_BASE, OFFLINE, base_name
from statewitness_sandbox.docker.image import image_for
from statewitness_sandbox.docker.sandbox import Docker
from tests.sandbox.docker.states import bank_state, call

DESK = """
from pathlib import Path
from sqlalchemy import MetaData
from statewitness import Domain, Service
import greeting

front = Service("front")

@front.read()
def look(ctx):
    return [greeting.TEXT, sorted(path.name for path in Path(__file__).parent.glob("*.*"))]

desk = Domain(name="desk", metadata=MetaData(), services=[front])
"""


@pytest.fixture
def desk(tmp_path):
    for name, text in {"desk.py": DESK, "greeting.py": "TEXT = 'hello'", "keys.py": "", ".env": ""}.items():
        (tmp_path / name).write_text(text)
    return f"{tmp_path}/desk.py:desk"


@pytest.mark.docker
def test_a_users_file_runs_with_the_neighbours_that_it_imports_and_no_others(desk):
    state = dataclasses.replace(bank_state(), source=desk)

    with closing(Docker()) as sandbox, sandbox.world(state) as world:
        assert call(world, "look").result == ["hello", ["desk.py", "greeting.py"]]


def test_the_tag_follows_the_code_and_the_base_but_not_the_users_other_files(
    mock_engine, engine, desk, tmp_path
):
    mock_engine.answers["/images/"] = (200, {"Id": "sha256:1"})

    def tag(base="sha256:a", source=desk):
        return image_for(engine, base, source, pytest.fail).tag

    first = tag()
    (tmp_path / "keys.py").write_text("KEY = 1")
    (tmp_path / "desk.py").touch()
    assert tag() == first
    assert tag(base="sha256:b") != first
    (tmp_path / "greeting.py").write_text("TEXT = 'goodbye'")
    assert tag() != first
    assert tag(source="statewitness_domains.shop:shop") == tag(source="statewitness_domains.other:other")


def test_a_build_is_announced_and_its_failure_is_bad_input(mock_engine):
    mock_engine.answers["/images/statewitness-base"] = (200, {"Id": "sha256:1"})
    mock_engine.answers["/build"] = (500, {"message": "no space left on device"})
    said = []

    with closing(Docker(said.append)) as sandbox, pytest.raises(BadInput, match="no space left"):
        sandbox.prepare([bank_state()])

    assert [text.split(":")[0] for text in said] == ["Building the image statewitness-sandbox"]
    assert any(version("sqlalchemy") in request for request in mock_engine.requests)


def test_the_base_is_the_chosen_one_then_the_offline_one_then_the_official_one(
    mock_engine, engine, monkeypatch
):
    assert base_name(engine) == "python:{}.{}-slim".format(*sys.version_info)
    mock_engine.answers[f"/images/{OFFLINE}"] = (200, {"Id": "sha256:1"})
    assert base_name(engine) == OFFLINE
    monkeypatch.setenv("STATEWITNESS_BASE_IMAGE", "our-python:1")
    assert base_name(engine) == "our-python:1"


def test_make_base_says_what_it_lacks(tmp_path):
    made = subprocess.run(["/bin/bash", MAKE_BASE], env={"PATH": tmp_path}, capture_output=True, text=True)

    assert (made.returncode, made.stderr) == (
        1,
        "make_base.sh: the docker command is missing. Install Docker.\n",
    )


def test_the_versions_to_fall_back_on_are_of_sqlalchemy_and_pydantic_alone(mock_engine, engine, monkeypatch):
    required = ["pydantic>=2.12", "pydantic-ai-slim; extra == 'x'", "pydantic-core>=2", "sqlalchemy<3,>=2.1"]
    monkeypatch.setattr("importlib.metadata.requires", lambda _: required)

    with pytest.raises(BadInput):
        image_for(engine, "sha256:a", "statewitness_domains.shop:shop", lambda _: None)

    (build,) = (request for request in mock_engine.requests if "/build" in request)
    arguments = json.loads(parse_qs(urlsplit(build).query)["buildargs"][0])
    assert arguments["ALLOWED_VERSIONS"] == "pydantic>=2.12 sqlalchemy<3,>=2.1"
