"""The example for GitHub Actions: its shell steps, run as a runner would, in a starter project."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from statewitness import init

WORKFLOW = yaml.safe_load((Path(__file__).parents[3] / "docs/examples/github-actions.yml").read_text("utf-8"))
pytestmark = pytest.mark.slow


def holds(condition, context, checkout, succeeded):
    """For the few forms that the example uses. Any other is a `KeyError` or fails to unpack."""
    terms = condition.removeprefix("${{").removesuffix("}}").strip().split(" && ") if condition else []

    def is_true(term):
        name, operator, text = term.split(" ")
        file = re.fullmatch(r"hashFiles\('(.*)'\)", name)
        value = ("hash" if (checkout / file[1]).exists() else "") if file else context.get(name, "")
        return {"==": value == text.strip("'"), "!=": value != text.strip("'")}[operator]

    return (succeeded or "!cancelled()" in terms) and all(map(is_true, set(terms) - {"!cancelled()"}))


@pytest.fixture
def trigger(tmp_path):
    """Runs the event's job in a fresh copy of the project. Gives whether it succeeded, and its summary."""
    init(tmp_path / "project")
    checkout, cache, summary, outputs = (
        tmp_path / name for name in ("checkout", "cache", "summary", "outputs")
    )
    variables = {name: str(value) for name, value in WORKFLOW["env"].items()} | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GITHUB_SHA": "abc123",
        "GITHUB_OUTPUT": str(outputs),
        "GITHUB_STEP_SUMMARY": str(summary),
    }

    def play(event):
        shutil.rmtree(checkout, ignore_errors=True)
        shutil.copytree(tmp_path / "project", checkout, ignore=shutil.ignore_patterns("__pycache__"))
        summary.write_text("")
        context, succeeded = {"github.event_name": event}, True
        [job] = [job for job in WORKFLOW["jobs"].values() if holds(job["if"], context, checkout, True)]
        for step in job["steps"]:
            action, script = step.get("uses", ""), step.get("run", "")
            if not holds(step.get("if"), context, checkout, succeeded) or script.startswith("pip "):
                continue
            if action.startswith("actions/cache/restore") and cache.exists():
                shutil.copytree(cache, checkout / step["with"]["path"])
            elif action.startswith("actions/cache/save"):
                shutil.rmtree(cache, ignore_errors=True)
                shutil.copytree(checkout / step["with"]["path"], cache)
            elif script:
                outputs.write_text("")
                done = subprocess.run(["bash", "-ec", script], cwd=checkout, env=os.environ | variables)
                succeeded &= done.returncode == 0
                context[f"steps.{step.get('id')}.outcome"] = "failure" if done.returncode else "success"
                for name, _, value in (line.partition("=") for line in outputs.read_text().splitlines()):
                    context[f"steps.{step['id']}.outputs.{name}"] = value
        return succeeded, summary.read_text("utf-8")

    return play


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


def test_a_good_night_becomes_the_baseline_and_a_bad_one_says_what_regressed(trigger, tmp_path):
    succeeded, summary = trigger("schedule")
    assert succeeded and "Gate: Passed" in summary and "there is none at runs/baseline" in summary
    baseline = (tmp_path / "cache/trials.jsonl").read_bytes()

    edit(tmp_path / "project/scenarios/too-late-to-cancel.yaml", "title:", "tags: [edited]\ntitle:")
    edit(tmp_path / "project/agent.py", "hours=24", "days=900")
    succeeded, summary = trigger("schedule")

    assert not succeeded and "| Regressed | cancel-in-time | 10 of 10 | 0 of 10 |" in summary
    assert "compared without 1 scenario" in summary
    assert (tmp_path / "cache/trials.jsonl").read_bytes() == baseline
    assert {file.name for file in (tmp_path / "checkout/results").iterdir()} == {
        "summary.md",
        "junit.xml",
        "report.html",
    }


def test_a_release_that_is_not_certified_fails_and_shows_why(trigger):
    succeeded, summary = trigger("workflow_dispatch")

    assert not succeeded and summary.startswith("# Certificate: Inconclusive")
