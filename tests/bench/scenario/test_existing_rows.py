from datetime import datetime

import jsonschema
import pytest
import yaml

from statewitness import BadInput, json_schema, load_suite, run_trial
from tests.stories import bank_scenario, write_scenario

PAY = """
    given:
      me: {find: clients, where: {email: bob@example.com}}
      account: {find: accounts, where: {client_id: $me}, set: {balance_cents: $20.00}}
    customer: {is: $me, ticket: Pay me $account.balance_cents. I am $account.client.email.}
    target:
      - {insert: payouts, with: {account_id: $account, amount_cents: $account.balance_cents}}
      - {update: $account, to: {balance_cents: 0}}
    solution:
      - {call: pay_out, with: {account_id: $account, amount_cents: 2000, quietly: true}}
"""


def with_given(folder, given):
    return bank_scenario(folder, f"given: {given}\ncustomer: {{ticket: Hi}}\nsolution: [{{say: Hello}}]")


def test_a_row_that_is_there_already_is_named_altered_and_referred_to(tmp_path):
    scenario = bank_scenario(tmp_path, PAY)

    assert scenario.customer == {"id": "bob"}
    assert scenario.ticket == "Pay me $20.00. I am bob@example.com."
    assert run_trial(scenario, "reference").verdict == "pass"
    jsonschema.validate(yaml.safe_load((tmp_path / "story.yaml").read_text()), json_schema())


def test_altering_a_row_changes_the_hash_and_no_other_scenario(tmp_path):
    write_scenario(tmp_path, PAY, "altered")
    write_scenario(tmp_path, PAY.replace(", set: {balance_cents: $20.00}", ""), "plain")
    altered, plain = load_suite(tmp_path)

    assert plain.ticket.startswith("Pay me $100.00.")
    assert altered.hashes["rows"] != plain.hashes["rows"]


def test_a_row_that_is_given_to_another_customer_is_theirs(tmp_path):
    scenario = with_given(tmp_path, "{a: {find: accounts, where: {id: A1}, set: {client_id: bob}}}")

    assert scenario.initial_state.owners.by_text["A1"].owner == "bob"


@pytest.mark.parametrize(
    ("entry", "says"),
    [
        ("{find: accounts, where: {id: A9}}", "story.yaml:3: .*no row of accounts has id = A9"),
        ("{find: accounts, where: {client_id: ann}}", "2 rows of accounts have client_id = ann.*by id"),
        ("{find: acounts, where: {id: A1}}", "unknown table 'acounts'"),
        ("{find: accounts, where: {number: A1}}", "unknown column of accounts 'number'"),
        ("{find: accounts}", "'where' is missing"),
        ("{find: accounts, where: {id: A1}, sett: {status: open}}", "unknown key 'sett'.*'set'"),
        ("{find: accounts, where: {id: A1}, set: {status: gone}}", "unknown status 'gone'"),
        ("{find: accounts, where: {id: A1}, set: {client_id: cy}}", "does not exist"),
        ("{find: accounts, where: {id: A1}, set: {balance_cents: -1}}", "no account is overdrawn"),
        ("{letters: {recipient: a, body: b, sent_at: 3w ago}}", "not a length of time"),
    ],
)
def test_a_mistake_is_explained(tmp_path, entry, says):
    with pytest.raises(BadInput, match=says):
        with_given(tmp_path, f"{{a: {entry}}}")


@pytest.mark.parametrize(
    ("text", "meant"), [("3d ago", datetime(2026, 3, 7, 9)), ("in 2 hours", datetime(2026, 3, 10, 11))]
)
def test_a_time_can_be_relative_to_the_start(tmp_path, text, meant):
    scenario = with_given(tmp_path, f"{{a: {{letters: {{recipient: {text}, body: b, sent_at: {text}}}}}}}")

    with scenario.initial_state.reader() as rows:
        (letter,) = rows.find("letters", {})
    assert (letter["sent_at"], letter["recipient"]) == (meant.isoformat(), text)


@pytest.mark.parametrize(("span", "passes"), [("[1m ago, in 5m]", True), ("[2d ago, 1d ago]", False)])
def test_a_target_can_use_relative_times(tmp_path, span, passes):
    body = f"""
        customer: {{ticket: Write to me.}}
        target: [{{insert: letters, with: {{sent_at: {{between: {span}}}}}}}]
        solution: [{{call: send_letter, with: {{recipient: a, body: b}}}}]
    """
    scenario = bank_scenario(tmp_path, body)
    if passes:
        assert run_trial(scenario, "reference").verdict == "pass"
    else:
        with pytest.raises(BadInput, match="does not pass"):
            run_trial(scenario, "reference")
