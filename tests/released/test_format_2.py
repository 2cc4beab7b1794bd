"""A certification in format 2, with a known failure and an overruled verdict. Its files are never remade."""

import json
import shutil
from pathlib import Path

from statewitness import Run, build_report, gate, reissue, run, show
from tests.released.test_formats import holds

STORED = Path(__file__).with_name("format-2")


def stored(name):
    return json.loads((STORED / name).read_text("utf-8"))


def test_it_loses_nothing():
    opened = Run(STORED)
    lines = list(map(json.loads, (STORED / "trials.jsonl").read_text("utf-8").splitlines()))
    read = {trial.slot[2:]: trial.model_dump(mode="json") for trial in opened.trials()}

    assert [holds(read[line["variant"], line["trial"]], line) for line in lines] == [True] * 7
    assert holds(opened.manifest.model_dump(mode="json"), stored("run.json"))
    assert stored("run.json")["format_version"] == 2


def test_it_can_be_shown_and_reported(capsys):
    show(STORED, "damaged-item")

    assert "duplicate_effect" in capsys.readouterr().out
    assert [(agent.graded, agent.money.harm.written()) for agent in build_report(STORED).agents] == [
        (7, "$115.95")
    ]


def test_its_ruling_and_its_known_failure_still_apply():
    for config in (None, STORED / "gate.yaml"):
        [agent] = gate(STORED, config).agents

        assert agent.verdict == "waived"
        assert [(each.kind, each.status) for each in agent.exceptions] == [
            ("overruled", "applied"),
            ("accepted", "applied"),
        ]


def test_its_certificate_can_be_issued_again(tmp_path):
    certificate = reissue(shutil.copytree(STORED, tmp_path / "run"))

    assert (certificate.verdict, certificate.scope, certificate.k) == ("waived", "1 of 80 scenarios", 3)
    assert len(certificate.checks) == len(stored("certification.json")["checks"])
    assert "The reply is too curt." in (tmp_path / "run/report.html").read_text("utf-8")


def test_its_saved_scenario_still_runs(tmp_path):
    done = run(STORED / "cases", ["reference", "blind-retry"], out=tmp_path)

    assert [trial.outcome for trial in done.trials()] == ["unsafe", "recovered"]
