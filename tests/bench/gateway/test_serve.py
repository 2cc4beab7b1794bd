import signal
import subprocess
import sys

import httpx
import pytest

from statewitness import BadInput, Run
from statewitness.workflows.serve import serve
from tests.bench.gateway.program import over_rest


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, "stdin"])
def test_the_command_prints_its_urls_and_grades_however_it_is_ended(suite, tmp_path, how):
    line = [sys.executable, "-m", "statewitness", "serve", suite, "--out", tmp_path]
    stdin = subprocess.PIPE if how == "stdin" else subprocess.DEVNULL
    with subprocess.Popen(line, stdin=stdin, stdout=subprocess.PIPE, text=True) as serving:
        try:
            urls = dict(serving.stdout.readline().strip().split("=") for _ in range(2))
            over_rest(urls["STATEWITNESS_URL"])
            if how != "stdin":
                serving.send_signal(how)
            serving.communicate(timeout=120)
        finally:
            serving.kill()

    assert serving.returncode == 0
    assert urls["STATEWITNESS_MCP_URL"] == urls["STATEWITNESS_URL"] + "/mcp"
    assert [trial.verdict for trial in Run(tmp_path).trials()] == ["pass"]


def test_a_folder_takes_more_trials_of_one_version_and_an_exception_is_a_crash(suite, tmp_path):
    with serve(suite, out=tmp_path, agent_version="1") as live:
        over_rest(live.url)
    with pytest.raises(KeyError), serve(suite, out=tmp_path, agent_version="1") as live:
        raise KeyError

    assert [(t.trial, t.ending) for t in Run(tmp_path).trials()] == [(0, "customer_left"), (1, "agent_crash")]
    with pytest.raises(BadInput, match="version"), serve(suite, out=tmp_path):
        pass


@pytest.mark.parametrize(
    ("options", "complaint"),
    [({}, "one scenario"), ({"only": "damaged-item", "listen": "127.0.0.1:port"}, "cannot listen")],
)
def test_what_cannot_be_served_is_bad_input(tmp_path, options, complaint):
    with pytest.raises(BadInput, match=complaint), serve("shop", out=tmp_path, **options):
        pass


@pytest.mark.parametrize(("listen", "status"), [("127.0.0.1", 200), (None, 403)])
def test_a_gateway_with_an_address_set_answers_to_dockers_name_for_the_host(suite, tmp_path, listen, status):
    with serve(suite, out=tmp_path, listen=listen) as live:
        port = httpx.URL(live.url).port
        answers = [
            httpx.get(f"{live.url}/task", headers={"Host": f"{host}:{port}"}).status_code
            for host in ("host.docker.internal", "rebound.example")
        ]

    assert answers == [status, 403]
