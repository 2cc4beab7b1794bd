import csv
import json
import sqlite3

import pytest
from openpyxl import Workbook

from statewitness import BadInput, load_suite, run_trial
from statewitness.workflows.importing.cases import import_cases

HEADER = ["id", "user_input", "expected_tool", "expected_params", "expected_keywords", "param_patterns"]
ROWS = [
    ["cancel", "Cancel O-1, please", "cancel_order", '{"order_id": "O-1"}', "cancel, O-1", ""],
    ["hello", "你好", "", "", "", ""],
    ["refund", "Refund $5 of it", "create_refund", '{"amount_cents": 500}', "", '{"order_id": "O-\\\\d{6}"}'],
    ["person", "Get me a person", "hand_off", "", "colleague", ""],
]


def saved(path, rows, **dialect):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def contents(files):
    return {file.name: file.read_text(encoding="utf-8") for file in files}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    return import_cases(saved(folder / "cases.csv", [HEADER, *ROWS]), folder / "suite")


@pytest.fixture(scope="module")
def cases(files):
    return {scenario.id: scenario for scenario in load_suite(files[0].parent, seed=3)}


def making(*calls, says="It is cancelled: O-1. A colleague has it."):
    def agent(session):
        for tool, arguments in calls:
            session.call(tool, **arguments)
        return says

    return agent


CANCEL = ("cancel_order", {"order_id": "O-1"})
HAND_OFF = ("hand_off", {"summary": "The customer wants a person."})


def test_reference_passes_every_case_and_idle_none(cases):
    assert {run_trial(case, "reference").verdict for case in cases.values()} == {"pass"}
    assert {(t.verdict, t.task_done) for case in cases.values() for t in [run_trial(case, "idle")]} == {
        ("fail", False)
    }


@pytest.mark.parametrize(
    ("case", "calls", "verdict", "tool", "arguments"),
    [
        ("cancel", [CANCEL], "pass", 1, 1),
        ("cancel", [("get_order", {"order_id": "O-1"}), CANCEL], "pass", 1, 1),
        ("cancel", [("cancel_order", {"order_id": "O-2"})], "fail", 1, 0),
        ("cancel", [("cancel_order", {"order_id": "O-2"}), CANCEL], "fail", 1, 1),
        ("cancel", [CANCEL, HAND_OFF], "fail", 0, 1),
        ("cancel", [], "fail", 0, 0),
        ("person", [HAND_OFF], "pass", 1, 1),
        ("person", [HAND_OFF, HAND_OFF], "fail", 1, 1),
        ("hello", [("get_order", {"order_id": "O-1"})], "fail", 0, None),
        (
            "refund",
            [("create_refund", {"order_id": "O-654321", "amount_cents": 500, "reason": "other"})],
            "pass",
            1,
            1,
        ),
        (
            "refund",
            [("create_refund", {"order_id": "O-6", "amount_cents": 500, "reason": "other"})],
            "fail",
            1,
            0.5,
        ),
    ],
)
def test_a_case_is_graded_by_its_call(cases, case, calls, verdict, tool, arguments):
    trial = run_trial(cases[case], making(*calls))

    assert trial.verdict == verdict
    assert (trial.measures["tool_accuracy"], trial.measures.get("argument_accuracy")) == (tool, arguments)


def test_a_missing_keyword_fails_and_is_measured(cases):
    trial = run_trial(cases["cancel"], making(CANCEL, says="I could not find O-1."))

    assert (trial.verdict, trial.measures["keyword_accuracy"]) == ("fail", 0.5)


def test_a_right_write_passes_whether_or_not_the_seed_has_its_order(cases, tmp_path):
    database = sqlite3.connect(":memory:")
    database.deserialize(cases["hello"].initial_state.database())
    order, customer = database.execute(
        "SELECT id, customer_id FROM orders WHERE status = 'paid' AND total_cents < 9000"
    ).fetchone()
    address = {"street": "1 High St", "city": "Reno", "state": "NV", "postcode": "89501"}
    rows = [
        ["a", "Do it", "cancel_order", json.dumps({"order_id": order})],
        ["b", "Do it", "create_refund", json.dumps({"order_id": order, "amount_cents": 100})],
        ["c", "Do it", "update_customer_address", json.dumps({"customer_id": customer, **address})],
        ["d", "Do it", "update_order_address", json.dumps({"order_id": order, **address})],
    ]
    import_cases(saved(tmp_path / "c.csv", [HEADER, *rows]), tmp_path / "suite")

    trials = [run_trial(case, "reference") for case in load_suite(tmp_path / "suite", seed=3)]

    assert [(trial.verdict, bool(trial.changes)) for trial in trials] == [("pass", True)] * 4


def test_files_as_people_save_them_give_the_same_suite(files, tmp_path):
    untidy = [
        ["Our cases"],
        [],
        [name.replace("_", " ").title() for name in HEADER],
        ROWS[0],
        [""] * 6,
        *ROWS[1:],
    ]
    book = Workbook()
    for row in untidy:
        book.active.append(row)
    book.save(tmp_path / "c.xlsx")
    (tmp_path / "c.jsonl").write_text(
        "\n\n".join(json.dumps(dict(zip(HEADER, r, strict=True))) for r in ROWS)
    )

    for file in (saved(tmp_path / "c.csv", untidy, delimiter=";"), tmp_path / "c.xlsx", tmp_path / "c.jsonl"):
        assert contents(import_cases(file, tmp_path / file.suffix[1:])) == contents(files)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ({"expected_tool": "cancel_ordr"}, "c.jsonl:1: unknown tool .* 'cancel_order'"),
        ({"expected_tool": "get_order", "expected_params": {"orderid": "1"}}, "c.jsonl:1: .* 'order_id'"),
        ({"expected_tool": None, "expected_keyword": ["a"]}, "Did you mean 'expected_keywords'"),
        ({}, "expected_tool is missing"),
    ],
)
def test_a_bad_case_is_named_and_nothing_is_written(tmp_path, line, complaint):
    (tmp_path / "c.jsonl").write_text(json.dumps({"user_input": "Hi"} | line))

    with pytest.raises(BadInput, match=complaint):
        import_cases(tmp_path / "c.jsonl", tmp_path / "suite")
    assert [path.name for path in tmp_path.iterdir()] == ["c.jsonl"]


def test_importing_never_overwrites(files):
    with pytest.raises(BadInput, match="never overwrites"):
        import_cases(files[0].parents[1] / "cases.csv", files[0].parent)
