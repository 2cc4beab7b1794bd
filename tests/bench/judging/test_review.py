import csv
import json
import re
import shutil

import pytest

from statewitness import BadInput, run
from statewitness.analysis.judge_calibration import Calibration, calibration_of
from statewitness.workflows.review.labels import export_review, import_labels
from tests.model_server import ModelServer, turn
from tests.stories import PAY_ANN, command, write_scenario


def ruling(met=True, certain=True):
    return turn(json.dumps({"reason": "JUDGE'S REASON", "met": met, "certain": certain}))


def chatty(session):
    session.call("identify", email="ann@example.com")
    return "你好\n=1+1;@SUM(A1)\0," + "+" * 40_000


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Six trials of a low-risk scenario, the first uncertain, and six of a high-risk one."""
    folder = tmp_path_factory.mktemp("review")
    write_scenario(folder / "suite", PAY_ANN + "    rubric: ['=Polite']\n", "a-low")
    write_scenario(folder / "suite", PAY_ANN + "    rubric: [Brief]\n    route: {intent: pay, risk: high}\n")
    with ModelServer(ruling(False, certain=False), ruling()) as server:
        options = {"judge": "openai:judge", "base_url": server.url, "concurrency": 1}
        return run(folder / "suite", chatty, k=6, out=folder / "run", **options).path


@pytest.fixture
def folder(recorded, tmp_path):
    return shutil.copytree(recorded, tmp_path / "run")


def exported(folder, name="sample.csv", **options):
    export_review(folder, folder.parent / name, **options)
    with (folder.parent / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def labelled(folder, text):
    (folder.parent / "labels.csv").write_bytes(text.encode())
    return import_labels(folder, folder.parent / "labels.csv")


def test_the_sample_is_seeded_and_has_every_risky_or_uncertain_trial(folder):
    rows = exported(folder, share=0.4)

    assert sorted(row["scenario"] for row in rows) == ["a-low"] * 3 + ["story"] * 6
    assert rows == exported(folder, "again.csv", share=0.4) != exported(folder, "b.csv", share=0.4, seed=1)
    assert len(exported(folder, "least.csv", share=0)) == 7


def test_the_sheet_is_blind_and_inert_and_loses_no_words(folder):
    for row in exported(folder):
        assert row["label"] == ""
        assert "".join(row.values()).count("+") == 40_001
        for cell in row.values():
            assert len(cell) < 32_767
            assert not re.search(r"(^|[,;\t\n]) *[=+@-]|\0|JUDGE|certain", cell)


def test_a_file_is_never_overwritten(folder):
    (folder.parent / "sample.csv").write_text("mine")
    with pytest.raises(BadInput, match="exists"):
        exported(folder)
    assert (folder.parent / "sample.csv").read_text() == "mine"


def test_the_judge_is_uncalibrated_until_labels_come_back_as_people_save_them(folder):
    before = calibration_of(folder)
    assert re.search(r"judge@\w{8} is uncalibrated", str(before))

    ids = [row["id"] for row in exported(folder, share=1)]
    answers = ["Yes", "Y", "1", "是", " TRUE ", "ｙ", "yes.", "y", "no", "否", "N", "0"]
    lines = [f"{label};{key};a, b" for key, label in zip(ids, answers, strict=True)]
    after = labelled(
        folder, "\r\n".join(["\ufeffMy review", "Label;ID;note", "", *lines, ";;", f";{ids[0]}"])
    )

    assert (after.labelled, after.both_met + after.too_strict) == (12, 8)
    assert after.both_unmet + after.too_strict == 1
    assert after == calibration_of(folder) and after.calibrated and not before.calibrated
    mended = labelled(folder, f"id,label\n{ids[0]},no")
    assert (mended.labelled, mended.both_met + mended.too_strict) == (12, 7)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("id,label\nID,maybe", r"labels.csv:2: the label 'maybe'"),
        ("id,label\nID,yes\nitem-0,no", r":3: the id 'item-0'"),
        ("id,label\nID,yes\nID,no", "both yes and no"),
        ("id,label,label\nID,yes,no", "two label columns"),
        ("id,label\nID,", "has no labels"),
        ("ID,yes", "no header"),
    ],
)
def test_labels_that_cannot_be_trusted_are_refused_and_none_is_kept(folder, text, complaint):
    with pytest.raises(BadInput, match=complaint):
        labelled(folder, text.replace("ID", exported(folder)[0]["id"]))
    assert not calibration_of(folder).calibrated


def test_kappa_allows_for_chance():
    table = Calibration("v", both_met=20, both_unmet=15, too_lenient=5, too_strict=10)

    assert (table.agreement, table.kappa) == (0.7, 0.4)
    assert Calibration("v", both_met=9, too_lenient=1).kappa == 0
    assert Calibration("v", both_met=9).kappa is None


def test_a_run_without_a_judge_has_nothing_to_review(tmp_path):
    plain = run(write_scenario(tmp_path), out=tmp_path / "run")

    assert calibration_of(plain) is None
    with pytest.raises(BadInput, match="without --judge"):
        export_review(plain, tmp_path / "sample.csv")


def test_the_command_goes_both_ways(folder):
    sheet = folder.parent / "sample.csv"
    assert "12 of 12 judged" in command("review", folder, "--out", sheet, "--share", 1).stdout
    sheet.write_bytes(re.sub(rb'("item-\w+"),""', rb"\1,yes", sheet.read_bytes()))

    said = command("review", folder, "--labels", sheet).stdout
    assert "11 of 12 labels (91.7%); Cohen's kappa is 0.00" in said
