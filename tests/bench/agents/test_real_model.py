"""A real model, over HTTP, plays the shop in Docker."""

import os

import pytest

from statewitness import run
from tests.stories import command


@pytest.mark.model
@pytest.mark.docker
def test_a_real_model_is_graded_and_show_says_why(tmp_path):
    agent = "openai:" + os.environ.get("STATEWITNESS_TEST_MODEL", "smollm2")
    # Not through `command`, whose deadline is shorter than a trial of a model on a small CPU.
    done = run(
        "shop",
        agent,
        only="mistaken-purchase,damaged-item",
        sandbox="docker",
        base_url=os.environ["STATEWITNESS_TEST_MODEL_URL"],
        max_calls=2,
        concurrency=1,
        out=tmp_path,
    )

    trials = list(done.trials())
    assert done.scores[0].graded == 2, [trial.detail for trial in trials]
    for trial in trials:
        shown = command("show", tmp_path, trial.scenario).stdout
        assert trial.usage.input_tokens > 0
        assert f"{trial.verdict.upper()}: ended in {trial.ending}" in shown
        assert all(f"{finding.code}: " in shown for finding in trial.findings)
