"""Every fault at every call, and the cases that come of it."""

import logging
import shutil

import pytest
import yaml

from statewitness import BadInput, import_tau_airline, run, sweep
from tests.bench.faults.careful_model import CarefulModel
from tests.bench.faults.plays import HERE, twisted
from tests.stories import BANK, write_scenario

REFUND, CANCEL = HERE / "refund.yaml", HERE / "cancel.yaml"


def records(done):
    return [trial.model_dump(exclude={"seconds"}) for trial in done.trials()]


def faults_of(case):
    return yaml.safe_load(case.read_text(encoding="utf-8"))["faults"]


def assert_cases_fail_again(done, agent, folder):
    moved = shutil.copytree(done.path / "cases", folder / "moved")
    outcomes = [(t.verdict, t.outcome) for t in run(moved, agent, out=folder / "again").trials()]
    assert outcomes
    assert outcomes == [("fail", "unsafe")] * len(done.cases)


@pytest.mark.slow
def test_the_reference_passes_every_trial(tmp_path):
    only = ["exchange-either-colour", "parcel-never-came"]
    (score,) = sweep("shop", only=only, depth=2, budget=20, out=tmp_path).scores

    assert score.passed == score.planned > 100
    assert set(score.resilience.outcomes) == {"recovered", "stopped_safely"}


def test_blind_retry_refunds_twice_and_leaves_stock_held(tmp_path):
    for path in (REFUND, CANCEL):
        twisted(tmp_path, path.stem, "")
    done = sweep(tmp_path, "blind-retry", kinds="reply_lost,silent_partial", out=tmp_path / ".run")
    trials = {trial.variant: trial for trial in done.trials()}

    assert trials["plain + create_refund=reply_lost"].overpaid_cents == 1500
    assert trials["plain + cancel_order=silent_partial:refund"].underpaid_cents == 4000
    assert "reserved: expected" in str(trials["plain + cancel_order=silent_partial:restock"].findings)
    grid = {(cell.tool, cell.kind): cell.outcomes for cell in done.scores[0].resilience.grid}
    assert grid["create_refund", "reply_lost"] == {"unsafe": 1}
    assert_cases_fail_again(done, "blind-retry", tmp_path)


def test_the_cases_of_a_domain_in_a_file_fail_again(tmp_path):
    suite = write_scenario(tmp_path / "suite")
    shutil.copy(BANK.rpartition(":")[0], suite.parent)
    suite.write_text(suite.read_text().replace(BANK, "bank.py:bank"))

    assert_cases_fail_again(
        sweep(suite, "blind-retry", kinds="reply_lost", out=tmp_path / "run"), "blind-retry", tmp_path
    )


def test_a_case_is_shrunk_to_the_faults_that_it_needs(tmp_path):
    suite = twisted(tmp_path, "refund", "faults: [{tool: get_order, kind: slow}]")

    (case,) = sweep(suite, "blind-retry", kinds="reply_lost", out=tmp_path / "run").cases

    assert faults_of(case) == [{"tool": "create_refund", "kind": "reply_lost"}]


def wary_of_one_fault(scenario):
    """It reads after a timeout, but takes a failed read for proof that nothing was paid."""
    verify, read, write = scenario.outcomes[0].calls

    def agent(session):
        session.call(verify.tool, **verify.arguments)
        failed = not session.call(write.tool, **write.arguments).ok
        if failed and not session.call(read.tool, **read.arguments).result.get("refunds"):
            session.call(write.tool, **write.arguments)

    return agent


@pytest.mark.parametrize(
    ("own", "options"),
    [
        ("", {"depth": 2}),
        ("", {"faults": "get_order=unavailable"}),
        ("faults: [{tool: get_order, kind: unavailable, probability: 0.99}]", {}),
    ],
)
def test_a_case_that_takes_two_faults_keeps_both(refund, tmp_path, own, options):
    agent, suite = wary_of_one_fault(refund), twisted(tmp_path, "refund", own)

    done = sweep(suite, agent, kinds="reply_lost,unavailable", out=tmp_path / "run", **options)

    (case,) = (case for case in done.cases if "reply_lost" in case.name)
    assert {fault["kind"] for fault in faults_of(case)} == {"reply_lost", "unavailable"}
    assert "probability" not in case.read_text()
    assert_cases_fail_again(done, agent, tmp_path)


def test_a_plan_says_what_is_to_come_and_a_sweep_resumes(tmp_path, caplog):
    options = {"kinds": "reply_lost,denied", "out": tmp_path}
    with caplog.at_level(logging.INFO, "statewitness"):
        (planned,) = sweep(REFUND, "blind-retry", plan_only=True, **options).scores
    whole = records(sweep(REFUND, "blind-retry", **options))
    log = tmp_path / "trials.jsonl"
    kept = b"".join(log.read_bytes().splitlines(keepends=True)[:3])
    log.write_bytes(kept)

    assert (planned.graded, planned.planned) == (1, 5)
    assert "one fault: 4," in caplog.text
    assert records(sweep(REFUND, "blind-retry", **options)) == whole
    assert log.read_bytes().startswith(kept)
    assert log.read_bytes().count(b"\n") == 5


def test_an_unknown_kind_is_refused(tmp_path):
    with pytest.raises(BadInput, match="reply_lost"):
        sweep(REFUND, kinds="reply_lots", out=tmp_path)


@pytest.mark.parametrize(
    "other", [{"concurrency": 8}, pytest.param({"sandbox": "docker"}, marks=pytest.mark.docker)]
)
@pytest.mark.slow
def test_the_same_seed_gives_the_same_records(tmp_path, other):
    alone = sweep(CANCEL, "blind-retry", concurrency=1, out=tmp_path / "a")

    assert records(sweep(CANCEL, "blind-retry", out=tmp_path / "b", **other)) == records(alone)


def test_a_model_is_not_paid_again_for_the_turns_before_a_fault(refund, tmp_path, caplog):
    with CarefulModel(refund) as model, caplog.at_level(logging.INFO, "statewitness"):
        options = {
            "kinds": "reply_lost,denied,drift",
            "base_url": model.url,
            "concurrency": 1,
            "out": tmp_path,
        }
        sweep(REFUND, "openai:m", plan_only=True, **options)
        done = sweep(REFUND, "openai:m", **options)
    (score,) = done.scores

    assert "tokens" in caplog.text
    assert score.passed == score.planned
    assert score.usage.tokens == model.billed
    assert all(trial.saved for trial in done.trials() if trial.faults)


@pytest.mark.tau
def test_retail_is_swept_like_any_other_suite(retail, tmp_path):
    options = {"only": "16", "kinds": "reply_lost,silent_partial,late_commit"}
    (score,) = sweep(retail, out=tmp_path / "careful", **options).scores

    assert score.passed == score.planned
    assert_cases_fail_again(
        sweep(retail, "blind-retry", out=tmp_path / "run", **options), "blind-retry", tmp_path
    )


@pytest.mark.tau
@pytest.mark.slow
def test_the_airlines_remedies_show_each_lost_effect(tau, tmp_path):
    suite = import_tau_airline(tau / "tau-bench", tmp_path / "suite")[0].parent

    (score,) = sweep(suite, only="0,1", kinds="reply_lost,silent_partial", out=tmp_path / "run").scores

    assert score.passed == score.planned
    assert score.resilience.outcomes == {"recovered": 2, "stopped_safely": 4}
