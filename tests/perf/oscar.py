"""Times a reset and the proxy on examples/oscar: python -m tests.perf.oscar

It needs STATEWITNESS_TEST_OSCAR, and the images of .ci/postgres-image and .ci/oscar-image.
"""

import os
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

import httpx
import psycopg

from statewitness import serve
from statewitness_sandbox.backend.databases.clone import JournaledClone
from statewitness_sandbox.backend.instance import Instance
from statewitness_sandbox.backend.scope import applications
from tests.backend import oscar
from tests.backend.postgres import running_server

PURCHASES = 9
# Every trial logs in, so every reset deletes from this table.
FILLING = """INSERT INTO django_session SELECT md5(i::text), repeat('x', 950), now()
FROM generate_series(1, 115000) i"""


def timed(function, milliseconds):
    def timing(*arguments, **options):
        start = time.perf_counter()
        result = function(*arguments, **options)
        milliseconds.append((time.perf_counter() - start) * 1000)
        return result

    return timing


def purchase(live, in_shop, added):
    """Notes what each call took beyond the shop's own answer."""
    with httpx.Client(base_url=live.app_url, trust_env=False) as client:

        def call(name, method, path, body=None):
            whole = []
            answer = timed(client.request, whole)(method, path, json=body).raise_for_status()
            added.setdefault(name, []).append(whole[0] - in_shop[-1])
            return answer.json()

        (saved,) = call("list_addresses", "GET", "/api/useraddresses/")
        call("list_products", "GET", "/api/products/")
        basket = call("add_product", "POST", "/api/basket/add-product/", oscar.LAMP)
        client.post(f"{live.url}/say", json={"text": "Shall I place the order for $49.99?"})
        address = {name: saved[name] for name in oscar.ADDRESS_FIELDS}
        call("checkout", "POST", "/api/checkout/", {"basket": basket["url"], "shipping_address": address})
        client.post(f"{live.url}/say", json={"text": "I have placed your order for $49.99."})


def measure(name, suite, sandbox):
    resets, in_shop, added = [], [], {}
    with (
        tempfile.TemporaryDirectory() as runs,
        patch.object(JournaledClone, "reset", timed(JournaledClone.reset, resets)),
        patch.object(Instance, "send", timed(Instance.send, in_shop)),
        applications(sandbox),
    ):
        after_purchase = []
        for number in range(PURCHASES + 1):
            resets.clear()
            with serve(suite, only="buy-a-lamp", sandbox=sandbox, out=f"{runs}/{number}") as live:
                purchase(live, in_shop, added)
            assert live.trial.verdict == "pass", live.trial.findings
            after_purchase += [max(resets)] if number else []
    reset, calls = median(after_purchase), {call: median(times) for call, times in added.items()}
    figures = ", ".join(f"{call} {each:.1f}" for call, each in calls.items())
    print(f"{name}, {sandbox}: a reset takes {reset:.1f} ms; the proxy adds, in ms: {figures}", flush=True)


if __name__ == "__main__":
    with running_server() as server, tempfile.TemporaryDirectory() as folder:
        os.environ.update(oscar.set_up(server))
        suites = oscar.suites(Path(folder))
        for filling in ("", FILLING):
            with psycopg.connect(os.environ["OSCAR_DATABASE"]) as template:
                template.execute(filling)
                ((size,),) = template.execute("SELECT pg_size_pretty(pg_database_size('oscar'))")
            for sandbox, suite in suites.items():
                measure(size, suite, sandbox)
