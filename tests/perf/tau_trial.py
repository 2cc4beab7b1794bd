"""The cost of a whole τ retail trial: a fresh database, the gold calls, grading, and a durable record.

python -m tests.perf.tau_trial CHECKOUT
"""

import argparse
import tempfile
import time
from pathlib import Path

from statewitness import import_tau_retail, run


def cost_of_a_trial(suite, out, agent, k):
    """Milliseconds of CPU and of wall time, from the first trial's start to the last one's record."""
    marks = []
    done = run(
        suite,
        agent,
        k=k,
        concurrency=1,
        out=out,
        progress=lambda *_: marks.append((time.process_time(), time.perf_counter())),
    )
    (score,) = done.scores
    assert score.passed == score.planned
    return [1000 * (end - start) / score.planned for start, end in zip(marks[0], marks[-1], strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", help="a checkout of τ²-bench")
    parser.add_argument("-k", type=int, default=10, help="trials of each task")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tasks = import_tau_retail(options.checkout, folder / "suite")
        cpu, wall = cost_of_a_trial(folder / "suite", folder / "run", "reference", options.k)
    print(
        f"τ retail, {len(tasks)} tasks × {options.k}: {cpu:.2f} ms of CPU a trial, {wall:.2f} ms of wall time"
    )


if __name__ == "__main__":
    main()
