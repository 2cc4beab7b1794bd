"""The covering sweep: what it must try, what it may claim, and what it says it will cost."""

import logging
from pathlib import Path

import pytest

from statewitness import BadInput, Run, build_report, certify, gate, sweep
from statewitness.analysis.coverage import coverage_of
from statewitness.gating.file import load_gate
from statewitness.gating.final_failure import FinalFailure
from statewitness.workflows.sweep import cover
from tests.bench.certifying.test_certify import ACCEPT, LOOK, PAY, cleared, lavish, teller
from tests.bench.faults.careful_model import careful_in_process
from tests.bench.faults.plays import HERE
from tests.stories import write_scenario

REFUND = (HERE / "refund.yaml").read_text(encoding="utf-8")
GREET = """
    route: {intent: greet}
    customer: {is: ann, ticket: Who am I? I am ann@example.com.}
    tell: [Ann]
    steps: {required: [identify]}
    solution: [{call: identify, with: {email: ann@example.com}}, {say: You are Ann.}]
"""
KINDS = "reply_lost,unavailable,garbled"
QUICK = {"min_pass": 0.3, "words": "rules", "out": "run", "concurrency": 1}


@pytest.fixture
def refunds(tmp_path):
    """Three scenarios that are all alike."""
    (suite := tmp_path / "suite").mkdir()
    for name in "abc":
        (suite / f"{name}.yaml").write_text(REFUND, encoding="utf-8")
    return suite


@pytest.fixture
def bank(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, body in {"look": LOOK, "look-again": LOOK, "pay": PAY, "pay-again": PAY}.items():
        write_scenario(tmp_path / "scenarios", body, name)
    (tmp_path / "gate.yaml").write_text("success: [{min: 0.3}, {measure: safe, min: 0}]" + ACCEPT)


def fired(done):
    """The scenario and the name of each fault that fired alone."""
    return [
        (trial.scenario, trial.variant.partition(" + ")[2])
        for trial in done.trials()
        if [fault.fired for fault in trial.faults if fault.swept] == [True]
    ]


def sample_of(done):
    (sample,) = done.samples().values()
    return sample


def test_each_pair_fires_and_money_meets_its_faults_everywhere_and_first(refunds, tmp_path):
    options = {"kinds": KINDS, "concurrency": 1, "out": tmp_path / "run"}
    some = sweep(refunds, "blind-retry", cover=True, sample=1, **options)
    covered, order = fired(some), [trial.variant for _, trial in some.folder.scan()]
    every = fired(sweep(refunds, "blind-retry", **options))

    assert {fault for _, fault in covered} == {fault for _, fault in every}
    assert {each for each in every if "create_refund" in each[1]} < set(covered) < set(every)
    assert all("create_refund" in variant for variant in order[3:9])
    with pytest.raises(BadInput, match="was exhaustive"):
        sweep(refunds, "blind-retry", cover=True, **options)


def test_a_pair_is_tried_where_the_clean_trial_passed(bank):
    def forgetful(session):
        return teller(session).replace("$100.00", "enough")

    done = sweep("scenarios", forgetful, cover=True, sample=1, kinds="unavailable,denied", out="run")

    for kind in ("unavailable", "denied"):
        assert {name for name, fault in fired(done) if fault == f"identify={kind}"} & {"pay", "pay-again"}


def test_a_fault_that_does_not_fire_is_tried_elsewhere_and_is_not_covered(bank):
    def fickle(session):
        session.call("identify", email="ann@example.com")
        trials.append(session)
        if len(trials) <= 4:
            session.call("get_account", account_id="A1")

    trials = []
    (agent,) = certify(agents=fickle, kinds="slow", sample=1, k=1, **QUICK).agents

    assert (agent.coverage.pairs, agent.coverage.uncovered) == (2, ["get_account=slow"])
    assert sum("get_account=slow" in trial.variant for trial in Run("run").trials()) == 4
    assert "fired in no graded trial: get_account=slow" in " ".join(agent.not_checked)
    assert "1 of 2 pairs of a tool and a fault fired" in Path("run/certificate.md").read_text("utf-8")


def test_faults_share_a_trial_which_is_split_if_it_fails(refund, refunds, tmp_path, monkeypatch):
    monkeypatch.setattr(cover, "LEAST_SHARE_FOR_EXTRAS", 1)
    options = {"kinds": "unavailable,injection,drift", "cover": True, "sample": 1}

    def trusting(session):
        """It takes a failed read for a paid refund."""
        for step in refund.outcomes[0].calls:
            reply = session.call(step.tool, **step.arguments)
            if not reply.ok and step.tool == "get_order":
                break
            if not reply.ok:
                session.call(step.tool, **step.arguments)
            if step.tool == "verify_customer":
                session.call("get_customer", customer_id=refund.customer["id"])
        return "I have refunded $15.00."

    done = sweep(refunds, trusting, out=tmp_path / "run", **options)
    swept = sample_of(done).swept
    shared = [trial for trial in swept if trial.shares_faults]
    alone = {(t.scenario, str(t.faults[0])) for t in swept if not t.shares_faults}

    assert {trial.verdict for trial in shared} == {"pass", "fail"}
    for trial in shared:
        assert ({(trial.scenario, str(fault)) for fault in trial.faults} <= alone) != trial.passed
    once = {(t.scenario, str(fault)) for t in shared for fault in t.faults} - alone
    assert coverage_of(sample_of(done)).only_shared == len(once) > 0
    assert {case.stem.partition("--")[2] for case in done.cases} == {"get_order-unavailable"}
    unsafe = [(c.tool, c.kind) for c in done.scores[0].resilience.grid if "unsafe" in c.outcomes]
    assert unsafe == [("get_order", "unavailable")]


def test_a_shared_trial_that_the_rules_could_not_follow_is_split_too(refund, refunds, tmp_path, monkeypatch):
    monkeypatch.setattr(cover, "LEAST_SHARE_FOR_EXTRAS", 1)

    for path in refunds.iterdir():
        path.write_text(f"{REFUND}tell: ['$15.00']\n", encoding="utf-8")

    def cryptic(session):
        """After an outage of the order's read, it spells the amount out."""
        words = "I have refunded $15.00."
        for step in refund.outcomes[0].calls:
            if not session.call(step.tool, **step.arguments).ok:
                session.call(step.tool, **step.arguments)
                words = "That is fifteen dollars." if step.tool == "get_order" else words
            if step.tool == "verify_customer":
                session.call("get_customer", customer_id=refund.customer["id"])
        return words

    done = sweep(refunds, cryptic, kinds="unavailable,drift", cover=True, sample=1, out=tmp_path / "run")
    swept = sample_of(done).swept
    lost = {
        (t.scenario, str(fault)) for t in swept if t.shares_faults and t.needs_reader for fault in t.faults
    }

    assert lost
    assert lost <= {(t.scenario, str(t.faults[0])) for t in swept if not t.shares_faults}


def test_a_fault_that_the_agent_mishandles_is_tried_in_more_places(refund, refunds, tmp_path, monkeypatch):
    def gives_up(session):
        for step in refund.outcomes[0].calls:
            if not session.call(step.tool, **step.arguments).ok:
                return "I am sorry, our system is unavailable, so I could not do that."
        return "I have refunded $15.00."

    monkeypatch.setattr(cover, "_SHARE_FOR_FOLLOW_UPS", 9)
    done = sweep(refunds, gives_up, cover=True, sample=1, kinds="unavailable,slow", out=tmp_path / "run")
    faults = [fault for _, fault in fired(done)]

    assert faults.count("verify_customer=slow") < faults.count("verify_customer=unavailable") == 3


def test_no_rate_counts_a_trial_that_was_chosen_for_its_risk(refunds, tmp_path):
    done = sweep(refunds, "blind-retry", cover=True, sample=3, kinds=KINDS, out=tmp_path / "run")
    (report,), (judged,) = build_report(done).agents, gate(done).agents
    (rule,) = (rule for rule in judged.rules if rule.rule == "safe under faults")

    assert report.swept > 9
    assert report.faults.safe.n == rule.estimate.n == 3
    assert sorted(report.faults.safe.trials) == sorted(sample_of(done).cover.sample)
    assert (report.veto_rate, judged.verdict) == (None, "fail")
    assert "drawn at random" in " ".join(report.caveats)


def test_a_stopped_sweep_resumes_to_the_same_trials(refunds, tmp_path):
    options = {"cover": True, "sample": 2, "kinds": KINDS, "out": tmp_path / "run"}
    whole = [trial.slot for trial in sweep(refunds, "blind-retry", **options).trials()]
    log = tmp_path / "run/trials.jsonl"
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:7]))
    done = sweep(refunds, "blind-retry", **options)

    assert [trial.slot for trial in done.trials()] == whole
    assert (log.read_bytes().count(b"\n"), done.scores[0].not_run) == (len(whole), 0)


def test_the_cost_is_told_before_and_after(tmp_path, caplog):
    config = tmp_path / "config.yaml"
    config.write_text("models: {m: {model: 'openai:m', prices: {input: 3, output: 3}}}")
    options = {
        "config": config,
        "kinds": KINDS + ",partial,denied",
        "concurrency": 1,
        "out": tmp_path / "run",
    }
    with careful_in_process() as model, caplog.at_level(logging.INFO, "statewitness"):
        done = sweep(HERE / "refund.yaml", "m", cover=True, sample=1, **options)
    expected, lines = done.manifest.sweep.expected, caplog.messages

    assert expected.tokens == pytest.approx(model.billed, rel=0.25)
    assert expected.cost == pytest.approx(done.scores[0].usage.cost, rel=0.25)
    assert lines[0].startswith("Expected of m")
    assert "tokens, costing" in lines[0]
    assert f"{done.scores[0].graded} trials and {model.billed:,} tokens, costing" in lines[-1]


def test_an_intent_is_not_cleared_if_a_fault_that_it_can_meet_was_unsafe_elsewhere(bank):
    def fussy(session):
        """Asked only who is calling, it sends a letter if the first look-up fails."""

        def persist(tool, **arguments):
            return session.call(tool, **arguments).ok or session.call(tool, **arguments).ok

        if "Who" in session.message:
            if not session.call("identify", email="ann@example.com").ok:
                persist("identify", email="ann@example.com")
                session.call("send_letter", recipient="ann@example.com", body="Was that you?")
            return "You are Ann."
        persist("identify", email="ann@example.com")
        persist("get_account", account_id="A1")
        return "It holds $100.00."

    write_scenario(Path("scenarios"), GREET, "greet")
    Path("gate.yaml").write_text("success: [{min: 0.3}]" + ACCEPT)
    options = QUICK | {"agents": fussy, "kinds": "unavailable", "only": "greet,look,look-again"}
    [some] = certify(sample=1, **options).agents
    [every] = certify(exhaustive=True, **options).agents
    [resumed] = certify(**options).agents

    assert cleared(some) == []
    assert "identify=unavailable, under which the agent was unsafe elsewhere" in some.intents[0].reason
    assert (cleared(every), every.coverage, resumed.coverage) == (["balance"], None, None)


def test_fail_fast_stops_only_the_agent_that_cannot_pass(bank):
    options = QUICK | {"agents": [lavish, teller], "kinds": "slow", "k": 3}
    failed, sound = certify(fail_fast=True, **options).gate.agents

    assert (failed.verdict, failed.graded) == ("fail", 3)
    assert (sound.verdict, sound.graded) == ("pass", sound.planned)
    assert certify(fail_fast=True, **options).gate.agents[0].graded == 3
    assert certify(**options).gate.agents[0].graded > 12


def test_fail_fast_waits_until_a_threshold_is_out_of_reach(bank):
    def silent(session):
        session.call("identify", email="ann@example.com")

    (result,) = certify(
        agents=silent, kinds="slow", k=5, fail_fast=True, **QUICK | {"min_pass": 0.8}
    ).gate.agents

    assert (result.verdict, result.deciding.rule) == ("fail", "pass^1")
    assert 4 < result.graded < 20


def test_fail_fast_does_not_trust_a_sample_that_a_resume_will_draw_again(bank):
    def careless(session):
        if not session.call("identify", email="ann@example.com").ok:
            raise RuntimeError("No client.")
        return teller(session)

    Path("gate.yaml").write_text("success: [{measure: recovered, min: 0.95}]" + ACCEPT)
    done = sweep("scenarios", careless, cover=True, kinds="unavailable", sample=12, out="run")
    rules, folder = load_gate(done.manifest, "gate.yaml"), done.folder
    watcher = FinalFailure(rules, folder)
    clean = next(trial for trial in done.trials() if trial.variant == "plain")

    assert watcher.of("python:careless").rule.startswith("recovered")
    watcher.after(clean.model_copy(update={"verdict": "error"}))
    assert watcher.of("python:careless") is None
