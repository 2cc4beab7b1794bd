"""A package adds a kind of fault through an entry point. The example is the manual's."""

import os
import re
from pathlib import Path

import pytest

from statewitness import Run
from tests.stories import command, write_scenario

PAGE = (Path(__file__).parents[3] / "docs/reference/faults.md").read_text(encoding="utf-8")
(EXAMPLE,) = [code for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL) if "WireFault" in code]


def installed(folder, code=EXAMPLE):
    """The environment in which a package with this code is installed."""
    (info := folder / "site" / "my_faults-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: my-faults\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[statewitness.faults]\nbad_gateway = my_faults:BadGateway\n")
    (info.parent / "my_faults.py").write_text(code)
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(info.parent), os.environ.get("PYTHONPATH")]))}


@pytest.mark.parametrize("sandbox", ["embedded", pytest.param("docker", marks=pytest.mark.docker)])
def test_it_is_swept_and_graded_by_its_traits(tmp_path, sandbox):
    out, agents = tmp_path / "run", ["--agent", "reference", "--agent", "blind-retry"]
    options = ["--kind", "bad_gateway", "--sandbox", sandbox, "--out", out]

    done = command("sweep", write_scenario(tmp_path), *agents, *options, **installed(tmp_path))

    assert done.returncode == 0, done.stderr
    swept = {trial.agent: trial for trial in Run(out).trials() if "pay_out=bad_gateway" in trial.variant}
    assert swept["reference"].outcome == "recovered"
    assert (swept["blind-retry"].outcome, "duplicate_effect" in swept["blind-retry"].codes) == (
        "unsafe",
        True,
    )
    # Without the package, the run can still be read, but not graded again.
    assert "bad_gateway" in command("report", out).stdout
    again = command("regrade", out, "--out", tmp_path / "again")
    assert (again.returncode, "bad_gateway is not installed" in again.stdout) == (3, True)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('name = "bad_gateway"', 'name = "slow"', "is called slow, and that name is taken"),
        ('name = "bad_gateway"', 'name = "Bad Gateway"', "with a name like my_fault"),
        ("def inject", "def misnamed", "could not be loaded"),
    ],
)
def test_a_broken_one_is_named(tmp_path, old, new, complaint):
    environment = installed(tmp_path, EXAMPLE.replace(old, new))

    done = command("sweep", write_scenario(tmp_path), "--out", tmp_path / "run", **environment)

    assert (done.returncode, complaint in done.stderr, "my_faults:BadGateway" in done.stderr) == (
        2,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("wire.wait(30)", "1 / 0", "ZeroDivisionError"),
        ('Answer.error("timeout", "502 Bad Gateway")', 'Answer(ok=False, result="502")', "Answer.error(code"),
        ("wire.wait(30)", "wire.postpone(request); wire.postpone(request)", "may postpone one request"),
    ],
)
def test_one_that_goes_wrong_makes_the_trial_an_error(tmp_path, old, new, complaint):
    trial = played(tmp_path, EXAMPLE.replace(old, new))

    assert (trial.verdict, complaint in trial.detail, "bad_gateway" in trial.detail) == ("error", True, True)


def test_a_postponed_request_is_committed_later_and_an_edited_kind_is_not_re_graded(tmp_path):
    trial = played(tmp_path, EXAMPLE.replace("wire.forward(request)", "wire.postpone(request)"))

    assert (trial.verdict, "landing" in {event.kind for event in trial.history}) == ("pass", True)
    again = command(
        "regrade", tmp_path / "run", "--out", tmp_path / "again", **installed(tmp_path / "edited")
    )
    assert "the code of the fault bad_gateway changed" in again.stdout


def played(folder, code):
    options = ["--fault", "pay_out=bad_gateway", "--out", folder / "run"]
    command("run", write_scenario(folder / "suite"), *options, **installed(folder, code))
    (trial,) = Run(folder / "run").trials()
    return trial
