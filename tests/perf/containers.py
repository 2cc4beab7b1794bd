"""A scenario of five calls in a fresh container, four at a time, from the call that runs it to its return."""

import time

from statewitness import run
from statewitness_sandbox.docker.base import base_name
from statewitness_sandbox.docker.engine import connect
from tests.perf.retail import GOLD, retail
from tests.perf.setting import PEERS, compare

AT_ONCE = 4


def ours(setting, suite, **options):
    started = time.perf_counter()
    done = run(suite, GOLD, sandbox="docker", concurrency=AT_ONCE, out=setting.new_folder(), **options)
    seconds = time.perf_counter() - started
    for trial in done.trials():
        assert trial.verdict == "pass", trial.detail
        assert sum(event.kind == "call" for event in trial.history) == 5
    return seconds


def theirs(setting, samples, epochs):
    with connect() as engine:
        words = (PEERS / "inspect_samples.py", base_name(engine), samples, epochs, AT_ONCE)
    return float(setting.command(setting.inspect_python, *words).output.splitlines()[-1])


def docker(setting):
    count = setting.scaled(24, least=AT_ONCE)
    suite = retail(setting, lambda tasks: [tasks[0] | {"id": str(n)} for n in range(count)]).suite
    ours(setting, suite, only="0")  # builds the image
    for what, k, goal in (("A scenario in a fresh container", 1, 2.5), ("A trial at k=4", 4, 10)):
        our = ours(setting, suite, k=k) / (count * k)
        # Inspect starts a container for every epoch, so it is given as many containers as we are.
        their = setting.inspect_python and theirs(setting, count // k, k) / (count // k * k)
        compare(what, our, "Inspect AI", their, goal)
