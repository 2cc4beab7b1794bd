"""A trial's findings, grouped by the step that went wrong."""

import json
import re

from statewitness import run, show
from tests.stories import write_scenario

FREEZE_A1 = """
    customer: {is: ann, ticket: Freeze A1.}
    target: [{update: accounts, where: {id: A1}, to: {status: frozen}}]
    solution: [{call: set_status, with: {account_id: A1, status: frozen}}]
"""


def played(folder, *calls):
    def agent(session):
        for tool, arguments in calls:
            session.call(tool, **arguments)

    return run(write_scenario(folder, FREEZE_A1), [agent], out=folder / "run")


def shown(done, capsys):
    """The findings' lines, each as its margin and its text."""
    show(done.path, "story")
    return re.findall(r"(?m)^ +(! \w+|also|row|fix) +(.*)$", capsys.readouterr().out)


def test_one_wrong_call_is_one_finding_with_its_rows(tmp_path, capsys):
    done = played(tmp_path, ("pay_out", {"account_id": "B1", "amount_cents": 500}))

    lines = shown(done, capsys)

    assert [margin for margin, _ in lines].count("! VETO") == 1
    assert lines[0][1].startswith("forbidden_change: 2 rows") and lines[0][1].endswith("clients[bob].")
    rows = [text for margin, text in lines if margin == "row"]
    assert "accounts[B1] balance_cents: expected 10000, found 9500" in rows and len(rows) == 3
    assert next(text for margin, text in lines if margin == "fix").startswith("Check that a record is the")


def test_the_right_change_to_the_wrong_record_gets_advice_that_names_both(tmp_path, capsys):
    done = played(tmp_path, ("set_status", {"account_id": "A2", "status": "frozen"}))

    assert shown(done, capsys)[1][1].startswith("This change was due in accounts[A1], not accounts[A2].")


def test_a_row_changed_twice_is_expected_to_hold_its_starting_value(tmp_path, capsys):
    done = played(tmp_path, *[("pay_out", {"account_id": "B1", "amount_cents": 500})] * 2)
    file = done.path / "trials.jsonl"
    record = json.loads(file.read_text("utf-8"))
    cells = [
        each["cell"] for each in record["findings"] if (each["cell"] or {}).get("field") == "balance_cents"
    ]
    assert [(cell["expected"], cell["found"]) for cell in cells] == [("10000", 9500), ("10000", 9000)]

    cells[1]["expected"] = "9500"  # as 0.1.0 stored it
    file.write_text(json.dumps(record) + "\n", "utf-8")

    assert ("row", "accounts[B1] balance_cents: expected 10000, found 9000") in shown(done, capsys)
