"""Every command in the manual is run. Stand-ins play what a page leaves to its reader, such as a model."""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from statewitness.workflows.examination import qualification
from tests.backend.projects import DESK
from tests.bench.manual.walkthrough import Walkthrough, blocks
from tests.bench.readers.fake_readers import attentive, use_short_exam
from tests.model_server import ModelServer, call, turn

ROOT = Path(__file__).parents[3]
DOCS = ROOT / "docs"
NEEDS = {"import tau2": "tau2", "import tau-": "tau", "--sandbox docker": "docker"}

AGENT = """
import os
import httpx

url = os.environ["STATEWITNESS_URL"]
httpx.post(f"{url}/tools/list_orders", json={})
if httpx.post(f"{url}/tools/cancel_order", json={"order_id": 11}).is_success:
    httpx.post(f"{url}/say", json={"text": "I have cancelled order A-1001."})
"""

PRINTS = {
    "tutorials/first-failure.md": ["target_missed", "$40.00", "Improved: cancel-in-time"],
    "how-to/write-scenarios.md": ["fact_not_told"],
}


def model(request):
    """In any role. As the agent, it makes one call and declines."""
    messages = request["messages"]
    if request.get("tools") and len(messages) == 2:
        return turn(None, call("search_knowledge", '{"query": "warranty"}'))
    if request.get("tools"):
        return turn("I am sorry, I cannot do that. Goodbye.")
    if messages[0]["content"].startswith("Label `message`"):
        words = json.loads(messages[1]["content"])["message"]
        return turn(json.dumps({"acts": [{"act": "anything_else", "quote": words}]}))
    if '"statement": ' in messages[-1]["content"] and "`met`" in messages[0]["content"]:
        return turn('{"reason": "It is so.", "met": true, "certain": true}')
    if '"transcript"' in messages[-1]["content"]:
        return attentive(request)
    return turn("I am sorry, I cannot do that. Goodbye.")


def shorten_exam(file):
    qualification.SHIPPED_TEST = file


def readers_own_files(folder):
    shutil.copytree(DOCS / "examples", folder / "docs/examples")
    shutil.copy(ROOT / "tests/bench/benchmarks/library.py", folder)
    with closing(sqlite3.connect(folder / "test.db")) as database:
        database.executescript((DESK / "schema.sql").read_text())
    document = json.loads((DESK / "openapi.json").read_text())
    fields = {"properties": {"email": {"type": "string"}, "password": {"type": "string"}}}
    body = {"content": {"application/json": {"schema": fields}}}
    document["paths"]["/login"] = {"post": {"operationId": "log_in", "requestBody": body}}
    (folder / "openapi.json").write_text(json.dumps(document))
    (folder / "my-app").write_text(f"#!{sys.executable}\n{(DESK / 'app.py').read_text()}")
    (folder / "my-app").chmod(0o755)
    (folder / "my_agent.py").write_text(AGENT)


def walks():
    """A block that needs what a machine may lack is a test of its own."""
    # The README's first two commands install the package, which `.ci/run` does.
    yield pytest.param("README.md", blocks(ROOT / "README.md")[2:], marks=pytest.mark.slow, id="README.md")
    for page in sorted(DOCS.rglob("*.md")):
        by_need = {}
        for block in blocks(page):
            need = next((marker for words, marker in NEEDS.items() if words in block[1]), "slow")
            by_need.setdefault(need, []).append(block)
        for need, found in by_need.items():
            name, marks = page.relative_to(DOCS).as_posix(), [pytest.mark.slow, getattr(pytest.mark, need)]
            yield pytest.param(name, found, marks=marks, id=f"{name}-{need}")


@pytest.mark.parametrize(("name", "found"), list(walks()))
def test_a_page_can_be_followed(name, found, tmp_path, monkeypatch, tau):
    (folder := tmp_path / "work").mkdir()
    readers_own_files(folder)
    setup = partial(shorten_exam, use_short_exam(tmp_path, monkeypatch))
    found = [(kind, text.replace("the-test-customers-password", "desk-password-1")) for kind, text in found]
    with ModelServer(model) as server:
        variables = {
            "OPENAI_BASE_URL": server.url,
            "OPENAI_API_KEY": "none",
            "TAU_CHECKOUT": str(tau / "tau-bench"),
            "TAU2_CHECKOUT": str(tau / "tau2-bench"),
            "TAU2_PYTHON": os.environ.get("STATEWITNESS_TEST_TAU2_PYTHON", ""),
        }
        with Walkthrough(folder, variables, setup) as reader:
            reader.follow(found)

    assert [words for words in PRINTS.get(name, ()) if words not in reader.printed] == []
