"""Prints what Docker adds to a run: python -m tests.sandbox.docker.cost"""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from statewitness_sandbox.docker.sandbox import Docker
from tests.sandbox.docker.stages import bank_stage, call


def report(what, started, count):
    print(f"{what}: {(time.perf_counter() - started) * 1000 / count:.1f} ms")


def containers(what, count, workers, ahead):
    def scenario(stage):
        with sandbox.world(stage) as world:
            call(world, "pay_out", account_id="A1", amount_cents=5)
            world.finish()
        sandbox.release(stage)

    stages = [bank_stage() for _ in range(count)]
    with closing(Docker(print)) as sandbox, ThreadPoolExecutor(workers) as pool:
        sandbox.prepare(stages if ahead else stages[:1])
        started = time.perf_counter()
        list(pool.map(scenario, stages))
    report(what, started, count)


def round_trips():
    stage = bank_stage()
    with closing(Docker(print)) as sandbox, sandbox.world(stage) as world:
        started = time.perf_counter()
        for _ in range(1000):
            call(world, "get_account", account_id="A1")
        report("a call that reads one row", started, 1000)


if __name__ == "__main__":
    containers("a container, one at a time, none started ahead", 12, workers=1, ahead=False)
    containers("a container, one at a time", 24, workers=1, ahead=True)
    containers("a container, four at a time", 24, workers=4, ahead=True)
    round_trips()
