"""Skips for what a machine may lack. With STATEWITNESS_TEST_NO_SKIPS=1 they are failures instead."""

import compileall
import functools
import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# The suites that tests share are many objects, which each full collection would go through.
gc.set_threshold(50_000)

TAU = Path(os.environ.get("STATEWITNESS_TEST_TAU") or Path(__file__).parents[2] / "shared" / "tau")


@functools.cache
def lacking(marker):
    if marker == "tau":
        return (
            None
            if (TAU / "expected").is_dir()
            else "no τ-bench data: set STATEWITNESS_TEST_TAU to its folder"
        )
    from statewitness_sandbox.docker.doctor import diagnose

    return next((f"no Docker: {check.problem}" for check in diagnose() if check.problem), None)


def pytest_sessionstart(session):
    """Where Python writes no bytecode, each process that a test starts would compile our packages again."""
    if sys.dont_write_bytecode and not hasattr(session.config, "workerinput"):
        for package in session.config.rootpath.glob("*/statewitness*/__init__.py"):
            compileall.compile_dir(package.parent, quiet=2)


def pytest_runtest_setup(item):
    for marker in ("tau", "docker"):
        if item.get_closest_marker(marker) and (reason := lacking(marker)):
            (pytest.fail if os.environ.get("STATEWITNESS_TEST_NO_SKIPS") else pytest.skip)(reason)
    if item.get_closest_marker("model") and not os.environ.get("STATEWITNESS_TEST_MODEL_URL"):
        pytest.skip("opt in by setting STATEWITNESS_TEST_MODEL_URL to a model server")
    if item.get_closest_marker("tau2") and not os.environ.get("STATEWITNESS_TEST_TAU2_PYTHON"):
        pytest.skip("opt in by setting STATEWITNESS_TEST_TAU2_PYTHON to a Python that has τ²-bench")
    if item.get_closest_marker("oscar") and not os.environ.get("STATEWITNESS_TEST_OSCAR"):
        pytest.skip("opt in by setting STATEWITNESS_TEST_OSCAR to the Python of examples/oscar")


@pytest.fixture(scope="session", autouse=True)
def cache_folder(tmp_path_factory):
    """Keeps the tests out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STATEWITNESS_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture(scope="session")
def tau():
    """The folder of τ-bench data, for tests marked `tau`."""
    return TAU


@pytest.fixture(scope="session")
def retail(tau, tmp_path_factory):
    """The folder of the imported τ² retail suite, for tests marked `tau`."""
    from statewitness import import_tau_retail

    return import_tau_retail(tau / "tau2-bench", tmp_path_factory.mktemp("retail"))[0].parent
