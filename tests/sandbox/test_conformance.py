"""What every sandbox promises."""

import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest

from statewitness_sandbox.contracts.messages import Answer, Control, Request
from statewitness_sandbox.docker.sandbox import Docker
from statewitness_sandbox.embedded import Embedded
from tests.sandbox.docker.states import NOW, bank_state, call, misbehaving_state

BANK, MISBEHAVING = bank_state(), misbehaving_state()


@pytest.fixture(scope="module", params=[Embedded, pytest.param(Docker, marks=pytest.mark.docker)])
def sandbox(request):
    with closing(request.param()) as sandbox:
        sandbox.prepare([BANK, MISBEHAVING])
        yield sandbox


@pytest.fixture
def bank(sandbox):
    with sandbox.world(BANK) as world:
        yield world


@pytest.fixture
def misbehaving(sandbox):
    with sandbox.world(MISBEHAVING) as world:
        yield world


def balance(world, account="A1"):
    return call(world, "get_account", account_id=account).result["balance_cents"]


def test_every_answer_equals_that_of_a_bare_world(bank):
    requests = [
        Request(tool="identify", arguments={"email": "ann@example.com"}),
        Request(tool="pay_out", arguments={"account_id": "A1", "amount_cents": 10_001}),
        Request(tool="edit_client", arguments={"client_id": "bob", "tags": ["b", "a"]}),
        Request(tool="set_status", arguments={"account_id": "Z9", "status": "frozen"}),
    ]
    controls = [
        Control(dry_run=True),
        None,
        Control(from_start=True),
        Control(effect_counts={"pay": 2}, answer_to_repeats=Answer(ok=True, result="again")),
    ]
    with closing(BANK.world_factory()()) as bare:
        for control in controls:
            for request in requests:
                assert bank.execute(request, NOW, control) == bare.execute(request, NOW, control)
        assert bank.breaches(NOW) == bare.breaches(NOW) != []


def test_each_trial_has_fresh_rows_ids_and_idempotency_keys(sandbox):
    def trial():
        with sandbox.world(BANK) as world:
            return call(world, "pay_out", account_id="A1", amount_cents=100, idempotency_key="k")

    first = trial()

    assert (first.result, first.at) == ({"balance_cents": 9900}, NOW)
    assert {change.table for change in first.changes} == {"accounts", "payouts", "letters"}
    assert trial() == first


def test_a_state_brings_its_own_rows_and_seed(sandbox, bank):
    state = bank_state(seed=7, given=(("UPDATE accounts SET balance_cents = ?", (5,)),))
    sandbox.prepare([state])
    with sandbox.world(state) as world:
        here, there = (call(w, "pay_out", account_id="A1", amount_cents=1) for w in (world, bank))
    sandbox.release(state)

    assert (here.result, there.result) == ({"balance_cents": 4}, {"balance_cents": 9999})
    payouts = [change.key for change in here.changes + there.changes if change.table == "payouts"]
    assert payouts[0] != payouts[1]


def test_trials_that_are_live_at_once_do_not_touch_each_other(sandbox):
    amounts = range(1, 9)
    in_step = Barrier(len(amounts), timeout=120)

    def trial(amount):
        with sandbox.world(BANK) as world:
            for _ in range(10):
                in_step.wait()
                call(world, "pay_out", account_id="A1", amount_cents=amount)
            return balance(world)

    with ThreadPoolExecutor(len(amounts)) as pool:
        assert list(pool.map(trial, amounts)) == [10_000 - 10 * amount for amount in amounts]


def test_a_trial_may_move_between_threads(bank):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(call, bank, "pay_out", account_id="A1", amount_cents=1).result()

    assert balance(bank) == 9999


def test_a_repeat_with_the_same_idempotency_key_is_not_done_twice(bank):
    first, repeat, other = (
        call(bank, "pay_out", account_id="A1", amount_cents=amount, idempotency_key="k")
        for amount in (100, 100, 200)
    )

    assert (repeat.result, repeat.changes) == (first.result, [])
    assert other.result["error"] == "idempotency_conflict"
    assert balance(bank) == 9900


def test_a_tool_that_raises_keeps_the_effects_that_it_had_committed(bank):
    served = call(bank, "pay_out", account_id="A1", amount_cents=100, memo="explode")

    assert (served.ok, served.result["error"]) == (False, "internal_error")
    assert "RuntimeError: the post room exploded" in served.crash
    assert {(change.effect, change.table) for change in served.changes} == {
        ("pay", "accounts"),
        ("pay", "payouts"),
    }
    assert balance(bank) == 9900


@pytest.mark.parametrize(
    ("tool", "arguments", "error"),
    [
        ("get_account", {"account_id": "Z9"}, "not_found"),
        ("close", {}, "unknown_tool"),
        ("get_account\ud800", {}, "unknown_tool"),
        ("get_account", {}, "invalid_arguments"),
        ("get_account", {"account_id": "A1", "world": 1}, "invalid_arguments"),
        ("pay_out", {"account_id": "A1", "amount_cents": True}, "invalid_arguments"),
        ("pay_out", {"account_id": "A1", "amount_cents": 10**30}, "invalid_arguments"),
        ("edit_client", {"client_id": "ann", "street": math.nan}, "invalid_arguments"),
    ],
)
def test_a_call_that_is_turned_down_changes_nothing(bank, tool, arguments, error):
    served = call(bank, tool, **arguments)

    assert (served.ok, served.result["error"], served.changes, served.crash) == (False, error, [], None)


def test_a_lone_surrogate_is_answered_as_a_bare_world_answers_it(bank):
    with closing(BANK.world_factory()()) as bare:
        here, there = (call(world, "send_letter", recipient="\ud800", body="") for world in (bank, bare))

    assert (here.ok, here.result, here.changes) == (there.ok, there.result, there.changes)


def test_a_broken_invariant_is_found_when_the_trial_ends(sandbox, bank):
    call(bank, "pay_out", account_id="A2", amount_cents=10_500)

    (breach,) = bank.breaches(NOW)
    assert (breach.table, breach.key, breach.found) == ("accounts", {"id": "A2"}, {"balance_cents": -500})
    with sandbox.world(BANK) as untouched:
        assert untouched.breaches(NOW) == []


def test_any_text_is_stored_as_it_was_given(bank):
    # Ctrl-P, Ctrl-Q is what detaches a terminal from a container.
    body = "退款 🧾 e\u0301 \x00 \r\n \u2028 \x10\x11 \\u0000"

    (change,) = call(bank, "send_letter", recipient="ann", body=body).changes

    assert change.after["body"] == body


def test_values_keep_their_types(misbehaving):
    value = [1, 1.0, 0.1 + 0.2, 2**53, True, None, "1", {"": []}]

    assert repr(call(misbehaving, "echo", value=value).result) == repr([value])


def test_large_arguments_and_results_arrive_whole(misbehaving):
    value = "".join(map(str, range(300_000)))

    assert call(misbehaving, "echo", value=value, times=2).result == [value] * 2
    assert "over the limit" in call(misbehaving, "echo", value=value, times=5).crash


def test_a_sort_too_large_for_sqlites_cache_works(misbehaving):
    assert call(misbehaving, "sort_much").result == 20_000


def test_a_tool_may_print(misbehaving):
    assert call(misbehaving, "print_a_lot").result == "said"
    assert balance(misbehaving) == 10_000
