import re
from pathlib import Path

import jsonschema
import pytest
import yaml

from statewitness import json_schema, load_suite, run_trial
from tests.stories import bank_scenario, shop, write_scenario


@pytest.mark.parametrize(
    "text", ["01234", "NO", "12:30", "1.10", "on", "1e3", "2026-03-10", "'#W1'", "'null'"]
)
def test_text_is_kept_as_typed(tmp_path, text):
    body = f"""
        given:
          me:
            clients:
              id: cy
              email: c@x.org
              zip: {text}
        customer: {{ticket: Move me.}}
        target: [{{update: $me, to: {{street: Elm}}}}]
        solution: [{{call: edit_client, with: {{client_id: $me, street: Elm}}}}]
    """
    assert run_trial(bank_scenario(tmp_path, body), "reference").changes[0].before["zip"] == text.strip("'")


@pytest.mark.parametrize(
    ("text", "cents"),
    [
        ("$45", 4500),
        ("$45.0", 4500),
        ("'$45.00'", 4500),
        ("4500", 4500),
        ("$19.99", 1999),
        ("'$1,250'", 125000),
    ],
)
def test_money_is_whole_cents(tmp_path, text, cents):
    body = f"""
        given: {{a: {{accounts: {{id: C1, client_id: ann, balance_cents: {text}}}}}}}
        customer: {{ticket: Freeze it.}}
        target: [{{update: $a, to: {{status: frozen}}}}]
        solution: [{{call: set_status, with: {{account_id: $a, status: frozen}}}}]
    """
    assert run_trial(bank_scenario(tmp_path, body), "reference").changes[0].before["balance_cents"] == cents


def test_a_bom_and_crlf_change_nothing(tmp_path):
    path = write_scenario(tmp_path)
    plain = load_suite(path)[0].hashes
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_suite(path)[0].hashes == plain


def test_the_agent_is_given_the_policy_the_time_and_resolved_references(tmp_path):
    (tmp_path / "rules.md").write_text("Be brief.")
    body = """
        policy: rules.md
        now: 2020-02-29 12:30
        given: {a: {accounts: {id: C1, client_id: ann, balance_cents: 125000}}}
        customer: {ticket: "${a}x holds $a.balance_cents in $$US for $a.client.email."}
        target: [{insert: letters, with: {sent_at: {between: [2020-02-29 12:30, 2020-02-29 12:35]}}}]
        solution: [{call: send_letter, with: {recipient: x, body: y}}]
    """
    seen = []
    run_trial(bank_scenario(tmp_path, body), lambda session: seen.extend([session.policy, session.message]))
    assert re.fullmatch(r"Be brief\.\s+.*Saturday 2020-02-29 at 12:30.\n", seen[0])
    assert seen[1] == "C1x holds $1,250.00 in $US for ann@example.com."


def test_shipped_scenarios_fit_the_schema_for_editors():
    validator = jsonschema.Draft202012Validator(json_schema())
    for scenario in shop().values():
        tree = yaml.safe_load(scenario.place.file.read_text(encoding="utf-8"))
        validator.validate(tree)
        assert not validator.is_valid(tree | {"forbiden": []})


def test_the_documented_example_works(tmp_path):
    page = (Path(__file__).parents[3] / "docs/how-to/write-scenarios.md").read_text(encoding="utf-8")
    (tmp_path / "example.yaml").write_text(re.findall(r"```yaml\n(.*?)```", page, re.S)[0], encoding="utf-8")
    assert run_trial(load_suite(tmp_path)[0], "reference").verdict == "pass"
