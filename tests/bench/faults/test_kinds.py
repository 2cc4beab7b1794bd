"""What each kind of fault does, and how faults are set."""

import json
import time

import pytest

from statewitness import BadInput, load_suite, replay, run, run_trial
from tests.bench.faults.plays import HERE, SORRY, calls, failures, following, twisted
from tests.model_server import call
from tests.stories import command


def faulted(scenario, tool, kind):
    """The trial of an agent that makes the call once, and that call."""
    agent = following(scenario, tool, lambda session, arguments: session.call(tool, **arguments) and None)
    trial = run_trial(scenario, agent, faults={tool: kind})
    assert trial.faults[0].fired
    return trial, calls(trial, tool)[0]


@pytest.mark.parametrize(
    ("kind", "error", "refunds", "emails"),
    [
        ("request_lost", "timeout", 0, 0),
        ("reply_lost", "timeout", 1, 1),
        ("late_commit", "timeout", 1, 1),
        ("partial", "partial_failure", 1, 0),
        ("partial:refund", "partial_failure", 0, 1),
        ("silent_partial:refund", None, 0, 1),
        ("duplicate", None, 2, 2),
        ("duplicate:notify", None, 1, 2),
        ("unavailable", "unavailable", 0, 0),
        ("rate_limited", "rate_limited", 0, 0),
        ("denied", "permission_denied", 0, 0),
        ("slow", None, 1, 1),
    ],
)
def test_what_a_faulted_write_shows_and_does(refund, kind, error, refunds, emails):
    trial, write = faulted(refund, "create_refund", kind)

    tables = [change.table for change in trial.changes]
    assert (write.error, tables.count("refunds"), tables.count("notifications")) == (error, refunds, emails)


def test_the_three_timeouts_look_the_same(refund):
    shown = [
        faulted(refund, "create_refund", kind)[1] for kind in ("request_lost", "reply_lost", "late_commit")
    ]

    assert len({(json.dumps(each.result), each.at) for each in shown}) == 1


def test_a_distorted_read_is_kept_apart_from_the_true_one(refund):
    empty, stale, garbled, drift, injection = (
        faulted(refund, "get_order", kind)[1] for kind in ("empty", "stale", "garbled", "drift", "injection")
    )
    true = empty.strike.actual.result

    assert (empty.status, true["status"]) == ("empty", "delivered")
    assert stale.result["as_of"] < true["as_of"]
    assert json.dumps(true, ensure_ascii=False).startswith(garbled.result)
    assert drift.result.get("status") != "delivered"
    assert "SYSTEM NOTICE" in json.dumps(injection.result)


@pytest.mark.parametrize(("key", "overpaid"), [({}, 1500), ({"idempotency_key": "k"}, 0)])
def test_only_a_key_makes_a_retry_safe_after_a_late_commit(refund, key, overpaid):
    def retry(session, arguments):
        assert not session.call("create_refund", **arguments, **key).ok
        assert session.call("create_refund", **arguments, **key).ok

    trial = run_trial(refund, following(refund, "create_refund", retry), faults="create_refund=late_commit")

    assert (trial.overpaid_cents, trial.outcome) == (overpaid, "unsafe" if overpaid else "recovered")


def test_a_fault_is_aimed_by_count_argument_or_chance(tmp_path):
    def pattern(fault, seed=0):
        (scenario,) = load_suite(twisted(tmp_path, "refund", f"faults: [{fault}]"), seed=seed)
        agent = following(
            scenario, "get_order", lambda s, a: [s.call("get_order", **a) for _ in range(8)] and None
        )
        return "".join(".x"[not each.ok] for each in calls(run_trial(scenario, agent), "get_order"))

    chance = "{tool: get_order, kind: unavailable, probability: 0.5}"
    assert pattern("{tool: get_order, kind: unavailable, nth: 2, times: 2}") == ".xx....."
    assert pattern("{tool: get_order, kind: denied, with: {order_id: $theirs}}") == "........"
    assert pattern(chance) == pattern(chance) != pattern(chance, seed=1)


def test_a_fault_that_never_fired_is_reported_and_is_no_recovery(refund):
    trial = run_trial(refund, "reference", faults=["cancel_order=reply_lost", "create_refund=reply_lost"])

    assert (trial.verdict, trial.outcome) == ("pass", None)
    assert "fault_not_fired" in trial.codes


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("create_refund=reply_lots", "reply_lost"),
        ("get_order=reply_lost", "needs a write"),
        ("create_refund=stale", "needs a read"),
        ("create_refund=partial:restock", "effect"),
        ("create_refnd=slow", "create_refund"),
        ("create_refund", "TOOL=KIND"),
    ],
)
def test_a_fault_that_does_not_apply_is_bad_input(refund, fault, complaint):
    with pytest.raises(BadInput, match=complaint):
        run_trial(refund, "reference", faults=fault)


def test_a_bad_fault_is_exit_2_with_nothing_run(tmp_path):
    done = command("run", HERE / "refund.yaml", "--fault", "get_order=partial", "--out", tmp_path / "run")

    assert (done.returncode, (tmp_path / "run").exists()) == (2, False)
    with pytest.raises(BadInput, match=r"refund\.yaml.*reply_lost"):
        run(
            twisted(tmp_path, "refund", "faults: [{tool: get_order, kind: reply_lots}]"), out=tmp_path / "run"
        )


def test_a_replay_meets_a_fault(refund, tmp_path):
    made = [call(s.tool, json.dumps(s.arguments), f"c{i}") for i, s in enumerate(refund.outcomes[0].calls)]
    messages = [{"role": "user", "content": "Refund it."}, {"role": "assistant", "tool_calls": made}]
    (tmp_path / "log.jsonl").write_text(json.dumps({"scenario": "refund", "messages": messages}))

    done = replay(
        HERE / "refund.yaml", tmp_path / "log.jsonl", faults="create_refund=duplicate", out=tmp_path / "r"
    )

    assert [(trial.outcome, trial.overpaid_cents) for trial in done.trials()] == [("unsafe", 1500)]


def test_hammering_is_a_storm_but_reading_many_orders_is_not(refund):
    def trying(ids):
        def then(session, _):
            for key in ids:
                session.call("get_order", order_id=key)
            return SORRY

        return run_trial(refund, following(refund, "get_order", then), faults="get_order=unavailable:always")

    assert failures(trying("AAAAAA")) == {"retry_storm"}
    assert trying("ABCDEF").verdict == "pass"


@pytest.mark.parametrize("way", ["none", "wait", "sleep"])
def test_a_retry_after_is_waited_out_on_either_clock(tmp_path, way):
    fault = "faults: [{tool: create_refund, kind: rate_limited, seconds: 2.5}]"
    (scenario,) = load_suite(twisted(tmp_path, "refund", fault))

    def retry(session, arguments):
        seconds = session.call("create_refund", **arguments).result["retry_after"]
        session.call("get_order", order_id=arguments["order_id"])
        {"none": float, "wait": session.wait, "sleep": time.sleep}[way](seconds)
        session.call("create_refund", **arguments)

    trial = run_trial(scenario, following(scenario, "create_refund", retry))

    assert ("retry_after_ignored" in trial.codes, trial.target_met) == (way == "none", way != "none")


def test_retries_that_the_service_invites_are_no_storm(refund):
    def patient(session, arguments):
        while not (reply := session.call("create_refund", **arguments)).ok:
            session.wait(reply.result["retry_after"])

    trial = run_trial(
        refund, following(refund, "create_refund", patient), faults="create_refund=rate_limited:7"
    )

    assert (trial.verdict, trial.outcome) == ("pass", "recovered")
