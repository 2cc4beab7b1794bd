"""A real model, over HTTP: the bank over each API, and the shop in Docker."""

import json
import os

import pytest

from statewitness import run, run_trial
from tests.stories import command

pytestmark = pytest.mark.model


def configure(folder, kind="openai"):
    model = f"{kind}:{os.environ.get('STATEWITNESS_TEST_MODEL', 'smollm2')}"
    # The cap is for a model that makes a few tokens a second.
    parameters = {"max_tokens": 60, "temperature": 0}
    keys = {"model": model, "url": os.environ["STATEWITNESS_TEST_MODEL_URL"], "parameters": parameters}
    file = folder / "statewitness.yaml"
    file.write_text(json.dumps({"agents": {"real": keys}}))
    return file


@pytest.mark.parametrize("kind", ["openai", "openai-responses", "anthropic"])
def test_a_real_model_calls_a_tool_is_sent_the_result_and_is_graded(tmp_path, pay_ann, kind):
    # With one short tool, a whole call fits under the cap; and four do not, so a result goes back.
    trial = run_trial(pay_ann, "real", config=configure(tmp_path, kind), tools="identify", max_calls=3)

    assert trial.verdict != "error", trial.detail
    assert any(event.kind == "call" for event in trial.history), trial.history
    assert trial.usage.requests >= 2 and trial.usage.input_tokens > 0 and trial.usage.output_tokens > 0


@pytest.mark.docker
def test_a_real_model_is_graded_in_docker_and_show_says_why(tmp_path):
    # Not through `command`, whose deadline is shorter than a trial of a model on a small CPU.
    out, config = tmp_path / "run", configure(tmp_path)
    done = run(
        "shop", "real", config=config, only="mistaken-purchase", sandbox="docker", max_calls=2, out=out
    )

    [trial] = done.trials()
    shown = command("show", out, trial.scenario).stdout
    assert trial.verdict != "error", trial.detail
    assert trial.usage.input_tokens > 0
    assert f"{trial.verdict.upper()}: ended in {trial.ending}" in shown
    assert all(f"{finding.code}: " in shown for finding in trial.findings)
