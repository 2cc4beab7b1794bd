"""Runs the `statewitness` command in a process of its own, forked from one that has done the imports."""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        *("pytest", "faker", "scipy.special", "statewitness.cli.main", "statewitness.report.show"),
        *("statewitness.workflows.certify.certifier", "statewitness.workflows.regrade.regrader"),
    ]
)


def run_forked(line, *, cwd, env, timeout, setup=None):
    """`setup` is called in the new process, before the command."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = _FORKS.Process(target=_main, args=[line, Path(cwd or "").absolute(), env, outputs, setup])
        process.start()
        process.join(timeout)
        if process.exitcode is None:
            process.kill()
            raise subprocess.TimeoutExpired(line, timeout)
        return subprocess.CompletedProcess(line, process.exitcode, *(p.read_text("utf-8") for p in outputs))


def _main(line, cwd, env, outputs, setup):
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.path[:0] = [str(cwd), *filter(None, env.get("PYTHONPATH", "").split(os.pathsep))]
    sys.argv = line
    if setup:
        setup()
    runpy.run_module("statewitness", run_name="__main__")
