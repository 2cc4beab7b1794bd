"""A real model, over HTTP, plays the shop in Docker."""

import os

import pytest

from statewitness import Run
from tests.stories import command


@pytest.mark.model
@pytest.mark.docker
def test_a_real_model_is_graded_and_show_says_why(tmp_path):
    agent = "openai:" + os.environ.get("STATEWITNESS_TEST_MODEL", "smollm2")
    done = command(
        *("run", "shop", "--only", "mistaken-purchase,damaged-item", "--sandbox", "docker"),
        *("--agent", agent, "--base-url", os.environ["STATEWITNESS_TEST_MODEL_URL"]),
        *("--max-calls", 2, "--concurrency", 1, "--out", tmp_path),
    )

    assert done.returncode == 0, done.stdout + done.stderr
    trials = list(Run(tmp_path).trials())
    assert len(trials) == 2
    for trial in trials:
        shown = command("show", tmp_path, trial.scenario).stdout
        assert trial.usage.input_tokens > 0
        assert f"{trial.verdict.upper()}: ended in {trial.ending}" in shown
        assert all(f"{finding.code}: " in shown for finding in trial.findings)
