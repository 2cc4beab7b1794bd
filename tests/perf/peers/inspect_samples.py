"""Run by Inspect AI's Python, with IMAGE SAMPLES EPOCHS AT_ONCE. Prints the wall seconds of the evaluation.

A sample runs `echo` five times in its container: no model, database or scorer.
"""

import json
import sys
import time
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.solver import solver
from inspect_ai.util import sandbox
from inspect_ai.util._sandbox.docker import prereqs


async def any_version(*_, **__):
    """Inspect asks for a newer engine than Debian's, and conda-forge's Compose calls its version "dev"."""


@solver
def five_calls():
    async def solve(state, generate):
        for number in range(5):
            assert (await sandbox().exec(["echo", str(number)])).stdout.strip() == str(number)
        return state

    return solve


def evaluate(samples, epochs, at_once):
    dataset = [Sample(input="Make five calls.") for _ in range(samples)]
    task = inspect_ai.Task(dataset, solver=five_calls(), sandbox=("docker", "compose.yaml"), epochs=epochs)
    started = time.perf_counter()
    (log,) = inspect_ai.eval(task, model=None, max_samples=at_once, max_sandboxes=at_once, display="none")
    assert log.status == "success", log.error.message
    return time.perf_counter() - started


if __name__ == "__main__":
    prereqs.validate_version = any_version
    service = {"image": sys.argv[1], "x-local": True, "command": "tail -f /dev/null", "init": True}
    service |= {"network_mode": "none", "stop_grace_period": "1s"}
    Path("compose.yaml").write_text(json.dumps({"services": {"default": service}}))
    evaluate(1, 1, 1)
    print(evaluate(*map(int, sys.argv[2:])))
