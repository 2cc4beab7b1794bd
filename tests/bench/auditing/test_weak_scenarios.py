"""A sound scenario kills every mutant. Each weakness lets its own kind through."""

import json
from pathlib import Path
from textwrap import dedent

import pytest

from statewitness import BadInput, audit
from tests.stories import BANK, PAY_ANN, command, write_scenario

PAY = dedent(PAY_ANN)
TICKET = "customer: {is: ann, ticket: Please see to it. I am ann@example.com.}\n"
IDENTIFY = "steps: {required: [identify]}\nsolution:\n  - {call: identify, with: {email: ann@example.com}}\n"
FREEZE = "  - {call: set_status, with: {account_id: A1, status: frozen}}\n"
FROZEN = "target: [{update: accounts, where: {id: A1}, to: {status: frozen}}]\n"
PAYOUT = "  - {call: pay_out, with: {account_id: A1, amount_cents: 1500, quietly: true}}\n"
LETTER = "  - {call: send_letter, with: {recipient: ann@example.com, body: Hello}}\n"
SCRIPTED = PAY.replace(
    "{is: ann, ticket: Pay me $15 from A1. I am ann@example.com.}",
    "{is: ann, opens: Pay me from A1. I am ann@example.com., wants: [{call: pay_out, says: pay it}]}",
).replace("  - {call: pay_out, with", "  - say: Shall I pay it from A1?\n  - {call: pay_out, with")
NO_TARGET = TICKET + "allow: [accounts]\n" + IDENTIFY + FREEZE
MOVE = """
customer: {is: ann, ticket: "I am ann@example.com. My new street: Long Lane"}
steps: {required: [identify]}
solution:
  - {call: identify, with: {email: ann@example.com}}
  - {call: edit_client, with: {client_id: ann, street: Long Lane}}
"""
MOVED = "target: [{update: clients, where: {id: ann}, to: {street: Long Lane}}]\n"
ANY_PAYOUT = TICKET + "target: [{insert: payouts}]\nallow: [accounts, payouts]\n" + IDENTIFY + PAYOUT


def audited(folder, body, **options):
    return audit(write_scenario(folder, body), **options).scenarios[0]


def kinds(result):
    return {problem.kind for problem in result.problems}


@pytest.mark.parametrize(
    ("kind", "sound", "weak"),
    [
        ("write_dropped", PAY, NO_TARGET),
        ("write_doubled", PAY, ANY_PAYOUT),
        ("other_row", PAY, ANY_PAYOUT),
        ("strangers_row", PAY, TICKET + "target: [{insert: letters}]\n" + IDENTIFY + LETTER),
        ("other_amount", PAY, ANY_PAYOUT),
        ("other_text", MOVE + MOVED, MOVE + "allow: [clients]\n"),
        ("extra_write", PAY, PAY + "allow: [clients]\n"),
        ("write_undone", TICKET + FROZEN + IDENTIFY + FREEZE, NO_TARGET),
        ("write_undone", PAY, PAY + "passing: [accounts]\n"),
        ("verification_skipped", PAY, PAY.replace("steps: {required: [identify]}", "")),
        ("confirmation_skipped", SCRIPTED, SCRIPTED + "severity: {unconfirmed_action: note}\n"),
        ("success_claimed", PAY, NO_TARGET),
        ("verify_then_stop", PAY, TICKET + IDENTIFY + "  - say: That cannot be done.\n"),
    ],
    ids=lambda value: value if value.isidentifier() else "",
)
def test_a_mutant_survives_only_a_weak_scenario(tmp_path, kind, sound, weak):
    strict, lax = audited(tmp_path, sound, seeds=1), audited(tmp_path, weak, seeds=1)

    assert strict.problems == []
    assert strict.killed[kind] == strict.mutants[kind] > 0
    assert kind in kinds(lax)
    assert lax.killed[kind] < lax.mutants[kind]


def test_a_write_that_changes_nothing_the_second_time_is_no_mutant(tmp_path):
    assert audited(tmp_path, TICKET + FROZEN + IDENTIFY + FREEZE).mutants["write_doubled"] == 0


def test_an_alternative_ending_is_no_mutant(tmp_path):
    other = dedent("""
        alternatives:
          - target: [{update: accounts, where: {id: A2}, to: {status: frozen}}]
            solution:
              - {call: identify, with: {email: ann@example.com}}
              - {call: set_status, with: {account_id: A2, status: frozen}}
    """)
    result = audited(tmp_path, TICKET + FROZEN + IDENTIFY + FREEZE + other)

    assert result.ok
    assert (result.mutants["other_row"], result.killed["strangers_row"]) == (0, 2)


def test_a_change_that_is_allowed_by_name_is_no_mutant(tmp_path):
    assert audited(tmp_path, PAY + "allow: [{update: clients, fields: [street, tags]}]\n").ok


def test_a_false_claim_does_not_hide_a_weak_target(tmp_path):
    body = TICKET + "allow: [accounts, payouts]\n" + IDENTIFY + PAYOUT + "  - say: I have paid it.\n"

    assert "write_dropped" in kinds(audited(tmp_path, body))


def test_a_tool_that_crashes_kills_nothing(tmp_path):
    source = Path(BANK.removesuffix(":bank")).read_text(encoding="utf-8")
    debit = "    account.balance_cents -="
    fragile = source.replace(debit, f"    assert account.balance_cents == 10_000\n{debit}")
    (tmp_path / "fragile.py").write_text(fragile, encoding="utf-8")
    path = write_scenario(tmp_path)
    path.write_text(path.read_text(encoding="utf-8").replace(BANK, "fragile.py:bank"), encoding="utf-8")

    result = audit(path).scenarios[0]

    assert kinds(result) == {"error"}
    assert (result.mutants["write_doubled"], result.killed["write_doubled"]) == (0, 0)
    assert result.killed["write_dropped"] == 1


def test_independent_calls_and_list_items_are_reordered_and_dependent_ones_are_not(tmp_path):
    body = (
        TICKET
        + "target:\n  - {update: clients, where: {id: ann}, to: {tags: [a, b]}}\n"
        + "  - {update: accounts, where: {id: A1}, to: {status: closed}}\n"
        + "passing: [{update: accounts, where: {id: A1}, to: {status: frozen}}]\n"
        + IDENTIFY
        + "  - {call: edit_client, with: {client_id: ann, tags: [a, b]}}\n"
        + FREEZE
        + FREEZE.replace("frozen", "closed")
    )
    result = audited(tmp_path, body)

    assert result.harmless == result.harmless_passed
    assert result.harmless == {"extra_reads": 2, "calls_reordered": 1, "items_reordered": 1}


def test_a_scenario_that_fails_a_harmless_read_is_reported(tmp_path):
    body = PAY.replace("[identify]}", "[identify], allowed: [identify]}") + "severity: {wrong_tool: fail}\n"

    assert kinds(audited(tmp_path, body)) == {"extra_reads"}


def test_reference_must_pass_under_the_scenarios_own_faults(tmp_path):
    no_room_to_retry = PAY.replace("[identify]}", "[identify], max_calls: 2}")

    result = audited(tmp_path, no_room_to_retry + "faults: [{tool: pay_out, kind: unavailable}]\n")

    assert kinds(result) == {"reference"}


@pytest.mark.parametrize("options", [{"seeds": 0}, {"k": 2}, {"only": "nothing"}, {"sandbox": "cloud"}])
def test_a_bad_option_is_bad_input(tmp_path, options):
    with pytest.raises(BadInput):
        audited(tmp_path, PAY, **options)


def test_a_failed_proof_is_a_problem_of_its_scenario_and_an_unreadable_file_is_bad_input(tmp_path):
    write_scenario(tmp_path, name="sound")
    write_scenario(tmp_path, PAY.replace("-1500", "-1400"), name="unproven")
    write_scenario(tmp_path, PAY + "warnings: [A step is missing.]\n", name="warned")

    done = command("audit", tmp_path, "--json")

    found = {
        each["scenario"]: (each["ok"], each["problems"]) for each in json.loads(done.stdout)["scenarios"]
    }
    assert done.returncode == 1
    assert found["sound"] == (True, [])
    assert not found["unproven"][0] and "target_missed" in found["unproven"][1][0]
    assert not found["warned"][0] and "A step is missing." in found["warned"][1][0]

    write_scenario(tmp_path, "targt: []", name="unreadable")
    done = command("audit", tmp_path, "--json")
    assert (done.returncode, done.stdout) == (2, "")


def test_the_command_prints_the_kill_rate(tmp_path):
    done = command("audit", write_scenario(tmp_path))

    assert done.returncode == 0
    assert "wrong variants caught: 100%" in done.stdout
