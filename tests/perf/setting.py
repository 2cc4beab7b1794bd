"""What every benchmark is given, and how each times and prints its work."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import statewitness

COMMAND = (Path(sys.executable).with_name("statewitness"),)
PEERS = Path(__file__).with_name("peers")
# Without this, importing τ²-bench fetches a price list.
OFFLINE = {"LITELLM_LOCAL_MODEL_COST_MAP": "True"}


class Cost(NamedTuple):
    cpu: float
    wall: float


class Finished(NamedTuple):
    cost: Cost
    megabytes: float
    output: str


@dataclass(frozen=True)
class Setting:
    folder: Path
    checkout: Path | None
    tau2_python: Path | None
    inspect_python: Path | None
    scale: float

    def scaled(self, count, least=1):
        return max(least, round(count * self.scale))

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.folder))

    def command(self, *words, statuses=(0,), **environment):
        """Run a program to its end. Its CPU time includes that of the children it waited for."""
        with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
            started = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, words)),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=self.folder,
                env=os.environ | OFFLINE | environment,
            )
            _, status, used = os.wait4(process.pid, 0)
            cost = Cost(used.ru_utime + used.ru_stime, time.perf_counter() - started)
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            text = output.read()
        assert process.returncode in statuses, f"{words} ended with {process.returncode}:\n{text[-3000:]}"
        return Finished(cost, used.ru_maxrss / 1024, text)

    def play(self, suite, agent, **options):
        """The run, and its cost from the first trial's start to the last one's record."""
        marks = []

        def mark(*_):
            marks.append((time.process_time(), time.perf_counter()))

        done = statewitness.run(suite, agent, out=self.new_folder(), progress=mark, **options)
        (score,) = done.scores
        assert score.graded == score.planned, score.causes
        return score, Cost(*(end - start for start, end in zip(marks[0], marks[-1], strict=True)))


def say(line):
    print(f"  {line}", flush=True)


def compare(what, ours, peer, theirs, goal):
    """Print two times in seconds, or ours alone if the peer was not timed."""
    against = f"; {peer} {theirs * 1000:,.0f} ms: {theirs / ours:.1f}× (goal {goal}×)" if theirs else ""
    say(f"{what}: {ours * 1000:,.2f} ms{against}")
