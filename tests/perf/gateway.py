"""What the gateway adds to a tool call: the median over loopback, less the median in the process.

The CPU time, which is the client's and the server's together, tells a slow gateway from a busy machine.

python -m tests.perf.gateway
"""

import json
import statistics
import sys
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from statewitness import load_suite, run_trial
from statewitness.workflows.serve import serve
from statewitness_sandbox.contracts.http import RawRequest
from tests.backend.projects import desk_project
from tests.stories import write_scenario

CALLS = 500
PROXY_BUDGET = 10
ARGUMENTS = {"account_id": "A1"}
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}
STATELESS = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "get_account"}


def rpc(**more):
    params = {"name": "get_account", "arguments": ARGUMENTS, **more}
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}


WAYS = {
    "REST": (2, "/tools/get_account", ARGUMENTS, {}),
    "MCP, with a handshake": (5, "/mcp", rpc(), {}),
    "MCP, stateless": (5, "/mcp", rpc(_meta=META), STATELESS),
}


def median_ms(call, expected="balance_cents"):
    times = []
    for _ in range(CALLS):
        wall, cpu = time.perf_counter(), time.process_time()
        result = call()
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
        assert expected in result
    return [1000 * statistics.median(each) for each in zip(*times, strict=True)]


def in_process(suite):
    found = []

    def agent(session):
        found.append(median_ms(lambda: session.call("get_account", **ARGUMENTS).result))

    run_trial(load_suite(suite)[0], agent, max_calls=CALLS)
    return found[0]


def over_http(suite, out, path, body, headers):
    with serve(suite, out=out, max_calls=CALLS) as live:
        url = urlsplit(live.url)
        connection = HTTPConnection(url.netloc)

        def call():
            connection.request("POST", url.path + path, json.dumps(body).encode(), headers)
            return connection.getresponse().read().decode()

        return median_ms(call)


def through_the_proxy(folder):
    """The median of a real application's own requests through the proxy, and straight to the application."""
    desk = desk_project(folder)

    def timed(netloc, headers):
        def call():
            with closing(HTTPConnection(netloc)) as connection:
                connection.request("GET", "/orders/11", headers=headers)
                return connection.getresponse().read().decode()

        return median_ms(call, "total_cents")

    with serve(desk, only="cancel", out=folder / "proxy", max_calls=CALLS) as live:
        proxied = timed(urlsplit(live.app_url).netloc, {})
    with load_suite(desk)[0].domain.deployment.instance(in_docker=False) as instance:
        login = json.dumps({"email": "ada@example.com", "password": "desk-password-1"}).encode()
        token = json.loads(instance.send(RawRequest("POST", "/login", (), login)).body)["token"]
        read = RawRequest("GET", "/orders/11", (("Authorization", f"Bearer {token}"),))
        return proxied, median_ms(lambda: instance.send(read).body.decode(), "total_cents")


def main():
    over = False
    with tempfile.TemporaryDirectory() as folder:
        suite = write_scenario(Path(folder))
        direct, direct_cpu = in_process(suite)
        print(f"In the process: {direct:.2f} ms a call")
        for way, (budget, *request) in WAYS.items():
            wall, cpu = over_http(suite, Path(folder, way), *request)
            added = wall - direct
            over |= added >= budget
            print(f"{way}: adds {added:.2f} ms, and {cpu - direct_cpu:.2f} ms of CPU (budget {budget} ms)")
        (wall, cpu), (direct, direct_cpu) = through_the_proxy(Path(folder))
        added = wall - direct
        over |= added >= PROXY_BUDGET
        print(f"Straight to a real application: {direct:.2f} ms a call")
        print(
            f"Its proxy: adds {added:.2f} ms, and {cpu - direct_cpu:.2f} ms of CPU (budget {PROXY_BUDGET} ms)"
        )
    sys.exit(over)


if __name__ == "__main__":
    main()
