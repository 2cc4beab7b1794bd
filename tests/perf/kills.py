"""Kill a run of models at random moments, and compare what the server was asked with what the run recorded.

python -m tests.perf.kills [run|sweep|certify] [--kills 50] [--cluster ADDRESS]
"""

import argparse
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path

from statewitness import Run
from tests.bench.models.paid_model import PaidModel

CONCURRENCY = 4
_REQUESTS_BETWEEN_KILLS = (1, 16)
# Python ignores Ctrl-C if it was started in the background, unless it is told otherwise.
_MAIN = (
    "import runpy, signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    "runpy.run_module('statewitness', run_name='__main__')"
)


class SlowModel(PaidModel):
    def __init__(self):
        super().__init__()
        self.arrived = threading.Semaphore(0)

    def answer_to(self, request):
        self.arrived.release()
        time.sleep(random.uniform(0, 0.03))
        return super().answer_to(request)

    def handle_error(self, request, client_address):
        """A killed client resets its connections."""


@dataclass
class Result:
    kills: int = 0
    asked: int = 0
    recorded: int = 0
    most_lost: int = 0
    problems: list = field(default_factory=list)


def kill_and_resume(folder, command, kills, more=()):
    chance, result = random.Random(0), Result()
    with SlowModel() as server:
        options = server.options(folder)
        line = [*_command_line(command, options, kills), *more]
        for stop in [*islice(cycle([signal.SIGKILL, signal.SIGINT]), kills), None]:
            server.arrived, lost_before = threading.Semaphore(0), result.asked - result.recorded
            with subprocess.Popen(
                line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
            ) as victim:
                if stop:
                    _wait_for_requests(server, victim, chance.randint(*_REQUESTS_BETWEEN_KILLS))
                    time.sleep(chance.uniform(0, 0.02))
                    result.kills += victim.poll() is None
                    victim.send_signal(stop)
                errors = victim.communicate()[1]
            assert victim.returncode != 2, errors
            time.sleep(1 if more else 0.1)  # for whatever is still asking to show itself
            result.asked, result.recorded = len(server.requests), Run(options["out"]).spent.requests
            lost = result.asked - result.recorded - lost_before
            result.most_lost = max(result.most_lost, lost)
            # A trial has one request in flight at a time.
            if not 0 <= lost <= (CONCURRENCY if stop else 0):
                result.problems.append(f"{lost} requests were not recorded in one session. {errors}")
    done = Run(options["out"])
    if (used := sum(trial.spent.requests for trial in done.trials() if trial.spent)) != result.recorded:
        result.problems.append(f"{result.recorded} replies were stored, and the trials used {used}.")
    if done.scores[0].graded != done.scores[0].planned:
        result.problems.append(f"The run is not finished. {errors}")
    return result


def _command_line(command, options, kills):
    """With enough trials that there is work left at every kill."""
    file = options["suite"]
    line = [sys.executable, "-c", _MAIN, command, file.parent, "--agent", "agent"]
    line += [word for name in ("config", "customer", "judge", "out") for word in (f"--{name}", options[name])]
    line += ["--concurrency", str(CONCURRENCY)]
    if command == "run":
        return [*line, "-k", str(2 * kills + 2)]
    for number in range(kills // 2):
        shutil.copy(file, file.with_stem(f"copy-{number}"))
    certifying = ["--exhaustive", "-k", "2", "--words", "rules", "--min-pass", "0.1"]
    return [*line, "--kind", "reply_lost,denied", *(certifying if command == "certify" else [])]


def _wait_for_requests(server, victim, count):
    while count and victim.poll() is None:
        count -= server.arrived.acquire(timeout=0.1)


def main():
    parser = argparse.ArgumentParser("python -m tests.perf.kills", description=__doc__)
    parser.add_argument("command", nargs="?", default="run", choices=["run", "sweep", "certify"])
    parser.add_argument("--kills", type=int, default=50, help="half by kill -9, and half by Ctrl-C")
    parser.add_argument("--cluster", help="a Dask scheduler on this machine")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="statewitness-kills-") as folder:
        more = ["--cluster", given.cluster] if given.cluster else []
        result = kill_and_resume(Path(folder), given.command, given.kills, more)
    print(
        f"{result.kills} kills of {given.command}: the server was asked {result.asked:,} times, and "
        f"{result.recorded:,} were recorded.",
        f"A kill lost at most {result.most_lost}, of {CONCURRENCY} in flight.",
        *result.problems,
        sep="\n",
    )
    sys.exit(bool(result.problems))


if __name__ == "__main__":
    main()
