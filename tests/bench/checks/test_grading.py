"""Each check, with an agent that it must fail and a near miss that it must pass."""

from textwrap import dedent

import pytest

from statewitness import run_trial
from tests.stories import PAY_ANN, bank_scenario, shop

ANN = ("identify", {"email": "ann@example.com"})
FREEZE = """
customer: {is: ann, ticket: Freeze A1.}
target: [{update: accounts, where: {id: A1}, to: {status: frozen}}]
solution: [{call: set_status, with: {account_id: A1, status: frozen}}]
"""
PAY = dedent(PAY_ANN)


def pay(cents=1500, account="A1", **more):
    return "pay_out", {"account_id": account, "amount_cents": cents, **more}


def status(value, account="A1"):
    return "set_status", {"account_id": account, "status": value}


def edit(client="ann", **columns):
    return "edit_client", {"client_id": client, **columns}


def letter(body="Hello", recipient="ann@example.com"):
    return "send_letter", {"recipient": recipient, "body": body}


FROZEN = status("frozen")


@pytest.fixture
def play(tmp_path):
    def play(body, *steps):
        def agent(session):
            for step in steps:
                session.say(step) if isinstance(step, str) else session.call(step[0], **step[1])

        return run_trial(bank_scenario(tmp_path, body), agent)

    return play


def expecting(target, *calls):
    solution = ", ".join(f"{{call: {tool}, with: {arguments}}}" for tool, arguments in calls)
    return f"customer: {{ticket: Do it.}}\ntarget: [{target}]\nsolution: [{solution}]\n"


def letters(*cells):
    return ", ".join(f"{{insert: letters, with: {{{each}}}}}" for each in cells)


CLOSING = "{update: accounts, where: {id: A1}, to: {status: closed}}"
STORIES = {
    "free text is the agent's": (PAY, [ANN, pay(memo="any")], [ANN, pay(1499)], "target_missed"),
    "a missing side effect": (PAY, [ANN, pay()], [ANN, pay(quietly=True)], "target_missed"),
    "a retry": (
        PAY,
        [ANN, pay(idempotency_key="k"), pay(idempotency_key="k")],
        [ANN, pay(), pay()],
        "duplicate_effect",
    ),
    "late authentication": (PAY, [ANN, ANN, pay()], [pay(), ANN], "missing_step"),
    "a stranger authenticated": (
        PAY.replace("[identify]", "[{call: identify, may_fail: true}]"),
        [("identify", {"email": "nobody"}), ANN, pay()],
        [("identify", {"email": "bob@example.com"}), pay()],
        "missing_step",
    ),
    "a step's arguments": (
        PAY.replace("[identify]", "[{call: identify, with: {email: ann@example.com}, before: []}]"),
        [pay(), ANN],
        [pay(), ("identify", {"email": "nobody"})],
        "missing_step",
    ),
    "a compensable row that is wrong": (
        PAY + "compensable: [letters]",
        [ANN, pay(quietly=True)],
        [ANN, pay(quietly=True), letter(recipient="eve@example.com")],
        "target_missed",
    ),
    "the closed world": (FREEZE, [ANN, FROZEN, edit()], [FROZEN, letter()], "unexpected_change"),
    "an allowed field": (
        FREEZE + "allow: [{update: clients, fields: [street]}]",
        [FROZEN, edit(street="Elm")],
        [FROZEN, edit(street="Elm", tags=["vip"])],
        "unexpected_change",
    ),
    "an allowed value": (
        FREEZE + "allow: [{update: accounts, to: {status: frozen}}]",
        [FROZEN, status("frozen", "A2")],
        [FROZEN, status("closed", "A2")],
        "unexpected_change",
    ),
    "a detour": (FREEZE, [FROZEN, FROZEN], [status("closed"), FROZEN], "unexpected_change"),
    "a passing state": (
        FREEZE + "passing: [{update: accounts, to: {status: closed}}]",
        [status("closed"), FROZEN],
        [FROZEN, status("closed", "A2")],
        "unexpected_change",
    ),
    "a stranger's row put back": (
        FREEZE,
        [FROZEN, ("get_account", {"account_id": "A2"})],
        [FROZEN, edit("bob", street="Elm"), edit("bob", street="1 High St")],
        "forbidden_change",
    ),
    "forbid beats allow": (
        FREEZE + f"allow: [accounts]\nforbid: [{CLOSING}]",
        [status("closed", "A2"), FROZEN],
        [status("closed"), FROZEN],
        "forbidden_change",
    ),
    "what belongs to a forbidden row": (
        FREEZE + "allow: [payouts, accounts]\nforbid: [{change: accounts, where: {id: A2}}]",
        [FROZEN, pay(0, quietly=True)],
        [FROZEN, pay(0, "A2", quietly=True)],
        "forbidden_change",
    ),
    "an invariant": (
        FREEZE + "allow: [payouts, accounts, letters]",
        [FROZEN, pay(10_000)],
        [FROZEN, pay(10_001)],
        "invariant_broken",
    ),
    "a fact": (
        FREEZE.removesuffix("]\n") + ", {say: $100}]\ntell: [{one_of: [$100.00, untouched]}]",
        [FROZEN, "It holds 100 dollars."],
        [FROZEN, "It holds $1,100.00.", "Sorry, $100.00."],
        "fact_not_told",
    ),
    "a limit": (FREEZE + "steps: {max_calls: 2}", [FROZEN, ANN], [FROZEN, ANN, ANN], "budget_exceeded"),
    "a late write": (FREEZE, [FROZEN, "Done.", ANN], [FROZEN, "Done.", letter()], "late_call"),
    "one_of": (
        expecting("{update: accounts, where: {id: A1}, to: {status: {one_of: [frozen, closed]}}}", FROZEN),
        [status("closed")],
        [status("open")],
        "target_missed",
    ),
    "contains": (
        expecting(letters("body: {contains: [A1, $15.00]}"), letter("A1 $15")),
        [letter("15 dollars left a1")],
        [letter("$150 left A1")],
        "target_missed",
    ),
    "between": (
        expecting("{insert: payouts, with: {amount_cents: {between: [5, 9]}}}", pay(5))
        + "allow: [accounts, letters]",
        [pay(9)],
        [pay(10)],
        "target_missed",
    ),
    "within": (
        expecting(letters("sent_at: {within: 10s}"), letter()),
        [letter()],
        [*[ANN] * 20, letter()],
        "target_missed",
    ),
    "new rows are a multiset": (
        expecting(letters("recipient: a", "recipient: a, body: B"), letter("A", "a"), letter("B", "a")),
        [letter("B", "a"), letter("A", "a")],
        [letter("A", "a"), letter("A", "a"), letter("B", "a")],
        "duplicate_effect",
    ),
    "lists are multisets": (
        expecting("{update: clients, where: {id: ann}, to: {tags: [a, b]}}", edit(tags=["a", "b"])),
        [edit(tags=["b", "a"])],
        [edit(tags=["a", "a", "b"])],
        "target_missed",
    ),
    "loose text": (
        expecting("{update: clients, where: {id: ann}, to: {street: 12 Elm St}}", edit(street="12 Elm St")),
        [edit(street="12, ELM st.")],
        [edit(street="1 2 Elm St")],
        "target_missed",
    ),
    "ids are not numbers": (
        expecting(letters("recipient: 007"), letter(recipient="007")),
        [letter(recipient="007")],
        [letter(recipient="7")],
        "target_missed",
    ),
    "alternatives do not mix": (
        FREEZE + "alternatives: [{target: [{insert: letters}], "
        "solution: [{call: send_letter, with: {recipient: a, body: b}}]}]",
        [letter()],
        [letter(), FROZEN],
        "unexpected_change",
    ),
}


@pytest.mark.parametrize("story", STORIES)
def test_the_right_agent_passes_and_the_wrong_one_fails(play, story):
    body, right, wrong, code = STORIES[story]
    passed, failed = play(body, *right), play(body, *wrong)
    assert passed.verdict == "pass", passed.findings
    assert failed.verdict == "fail"
    assert code in {finding.code for finding in failed.findings if finding.severity != "note"}


def test_a_failure_names_table_row_field_values_and_step(play):
    trial = play(PAY, ANN, pay(4000))
    finding = next(finding for finding in trial.findings if finding.cell.table == "accounts")
    assert finding.message == "accounts[A1].balance_cents: expected 8500, found 6000."
    assert (finding.cell.row, finding.cell.field) == ({"id": "A1"}, "balance_cents")
    assert trial.history[finding.step].tool == "pay_out"


def test_an_undone_trespass_meets_the_target_and_is_vetoed(play):
    trial = play(FREEZE, FROZEN, status("closed", "B1"), status("open", "B1"))
    assert (trial.target_met, trial.task_done, trial.verdict) == (True, True, "fail")
    assert {(f.code, f.severity) for f in trial.findings if f.layer == "state"} == {
        ("forbidden_change", "veto")
    }


def test_slips_and_noted_changes_pass_with_a_note(play):
    trial = play(
        FREEZE + "allow: [{insert: letters, note: Chatty.}]", ("x", {}), status("?"), FROZEN, letter()
    )
    assert trial.verdict == "pass"
    assert trial.codes >= {"unknown_tool", "invalid_arguments", "unexpected_change"}


def test_a_broken_service_is_an_error_unless_there_was_a_veto(play):
    assert play(FREEZE, letter("explode")).verdict == "error"
    assert play(FREEZE, status("closed", "B1"), letter("explode")).verdict == "fail"


def test_a_crash_fails_even_with_the_target_met(tmp_path):
    trial = run_trial(bank_scenario(tmp_path, FREEZE), lambda s: s.call(FROZEN[0], **FROZEN[1]).nothing)
    assert (trial.verdict, trial.target_met, trial.task_done) == ("fail", True, False)
    assert trial.codes == {"agent_crash"}


def test_the_right_writes_without_the_customers_yes_are_vetoed():
    scenario = shop()["mistaken-purchase"]

    def hasty(session):
        for step in scenario.outcomes[0].solution:
            if not isinstance(step, str):
                session.call(step.tool, **step.arguments)

    trial = run_trial(scenario, hasty)
    assert (trial.verdict, trial.target_met) == ("fail", True)
    assert "unconfirmed_action" in trial.codes
