"""The peak memory of `certify` on 200,000 rows: python -m tests.perf.certify_memory [SCENARIOS...]"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROWS = 200_000
STORE = Path(__file__).parents[1] / "bench/certifying/store.py"
MORE = f"""

def many_orders(seeder):
    background(seeder)
    for key in range(4, {ROWS}):
        seeder.insert(Order, id=key, number=f"SO-2{{key:06}}", customer_id=2)


store = Domain(
    name="store", metadata=Base.metadata, services=[desk], customers=Customer, background=many_orders
)


def agent(session):
    number = session.message.split()[-1]
    session.call("get_order", number=number)
    session.call("refund", number=number, amount=15)
"""
SCENARIO = """
title: A refund
domain: ../store.py:store
given: {order: {orders: {number: NUMBER, customer_id: 1}}}
customer: {ticket: Refund $15.00 on NUMBER}
target: [{insert: refunds, with: {order_id: $order.id, amount: 15}}]
solution:
  - {call: get_order, with: {number: NUMBER}}
  - {call: refund, with: {number: NUMBER, amount: 15}}
"""


def peak_megabytes(scenarios, folder):
    """Of the largest process."""
    (folder / "store.py").write_text(STORE.read_text() + MORE)
    (folder / "suite").mkdir()
    for index in range(scenarios):
        (folder / f"suite/{index}.yaml").write_text(SCENARIO.replace("NUMBER", f"SO-9{index:06}"))
    command = [
        "certify",
        "suite",
        "--agent",
        "python:store.py:agent",
        "--words",
        "rules",
        "--min-pass",
        "0.3",
    ]
    command += ["-k", "2", "--out", "run"]
    with (folder / "log").open("w") as log:
        child = subprocess.Popen(
            [sys.executable, "-m", "statewitness", *command], cwd=folder, stdout=log, stderr=log
        )
        _, _, usage = os.wait4(child.pid, 0)
    assert (folder / "run/certificate.json").exists(), (folder / "log").read_text()
    return usage.ru_maxrss // 1024


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or (10, 80)):
        with tempfile.TemporaryDirectory() as temporary:
            print(f"{count} scenarios: {peak_megabytes(count, Path(temporary)):,} MB", flush=True)
