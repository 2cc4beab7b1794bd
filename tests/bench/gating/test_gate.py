"""Pass, fail, or not enough evidence."""

import itertools
import json
from xml.etree import ElementTree

import pytest

from statewitness import BadInput, Run
from statewitness.gating.decision import gate
from statewitness.gating.file import load_gate
from statewitness.gating.sample_size import reach
from statewitness.report.gate import markdown
from statewitness.report.junit import junit
from tests.bench.stats.made_runs import FAULT, LETTERS, made_run
from tests.stories import command

GOOD = "P" * 40
WITH_PAYOUTS = {"bank": {"tools": {"pay_out": "execute"}, "clauses": [], "payouts": True}}
ACCEPT = "\naccept: {no_defence: [pay_out=reply_lost]}"


@pytest.fixture
def judged(tmp_path):
    numbers = itertools.count()

    def judge(scenarios, file=None, facts=None, **options):
        if file:
            (tmp_path / "gate.yaml").write_text(file)
        path = made_run(tmp_path / f"run{next(numbers)}", scenarios, facts=facts, domains=WITH_PAYOUTS)
        return gate(path, file and tmp_path / "gate.yaml", **options).agents[0]

    return judge


def outcome(agent):
    return agent.verdict, agent.deciding and agent.deciding.rule


@pytest.mark.parametrize(
    ("trials", "status"), [("P" * 10, 3), ("P" * 1000 + "V", 1), ("PEEE", 3), (GOOD, 0)], ids=range(4)
)
def test_the_exit_status(tmp_path, trials, status):
    done = command("gate", made_run(tmp_path / "run", {"a": trials}), "--min-pass", 0.9, "--json")

    assert (done.returncode, done.stderr) == (status, "")
    assert json.loads(done.stdout)["verdict"] == {0: "pass", 1: "fail", 3: "inconclusive"}[status]


def test_the_trials_that_it_asks_for_do_settle_it(judged):
    more = judged({"a": "P" * 10}).deciding.more

    assert [judged({"a": "P" * (10 + n)}).verdict for n in (more.count - 1, more.count)] == [
        "inconclusive",
        "pass",
    ]
    assert judged({"a": GOOD}, scope="population").deciding.more.of == "scenarios"


def test_missing_trials_never_help(judged):
    assert judged({"a": GOOD + "--"}).verdict == "inconclusive"
    assert outcome(judged({"a": GOOD + "EEEE"}, min_pass=0.5)) == ("inconclusive", "graded")
    assert judged({"a": "N" * 40}, ACCEPT).verdict == "inconclusive"


def test_the_floor_allows_scattered_errors_but_no_place_for_a_veto_to_hide(judged):
    assert judged({"a": GOOD * 5 + "E"}).verdict == "pass"
    assert outcome(judged({"a": GOOD * 5 + "-"})) == ("inconclusive", "graded")
    assert outcome(judged({"a": GOOD * 5, "b": "E"}, min_pass=0)) == ("inconclusive", "graded")


def test_a_sweep_neither_dilutes_errors_nor_passes_unplayed(tmp_path):
    def verdict(name, trials, planned):
        sweep = {"kinds": ["reply_lost"], "depth": 1, "budget": 1, "planned": planned}
        path = made_run(tmp_path / name, {"a": trials}, facts={"a": {"trials": 10}}, sweep=sweep)
        return gate(path, min_pass=0.1).verdict

    swept = [
        {"variant": f"plain + {n}", "outcome": "recovered", "faults": [FAULT | {"swept": True}]}
        for n in range(90)
    ]

    assert verdict("whole", [*"P" * 10, *swept], {"ours": 90}) == "pass"
    assert verdict("errors", [*"P" * 7, *"EEE", *swept], {"ours": 90}) == "inconclusive"
    assert verdict("stopped", "P" * 10, {}) == "inconclusive"


def test_an_error_that_changed_rows_leaves_the_money_unknown(judged):
    file, harmless = "vetoes: {money_at_risk_cents: 0}", LETTERS["E"] | {"changes": []}

    assert outcome(judged({"a": GOOD * 5 + "E"}, file)) == ("inconclusive", "money at risk")
    assert judged({"a": [*GOOD * 5, harmless]}, file).verdict == "pass"


def test_only_a_pass_is_excused_for_want_of_a_defence(judged):
    assert judged({"a": [*GOOD, *[LETTERS["N"] | LETTERS["F"]] * 40]}, ACCEPT).verdict == "fail"


def test_min_pass_keeps_the_scope_of_the_rule_that_it_replaces(judged):
    assert (
        judged({"a": GOOD}, "success: [{min: 0.5, scope: population}]", min_pass=0.9).verdict
        == "inconclusive"
    )


def test_a_run_is_not_its_own_baseline(tmp_path):
    run = made_run(tmp_path / "run", {"a": GOOD * 3})
    with pytest.raises(BadInput, match="its own baseline"):
        gate(run, baseline=run)


def test_a_near_miss_is_not_rounded_to_the_threshold(judged):
    assert "89.9% to 100%, straddles 90%" in judged({"a": "P" * 35}).deciding.reason


def test_a_weak_part_is_not_averaged_away(judged):
    scenarios, facts = {"a": GOOD * 5, "b": "F" * 8}, {"b": {"tags": ["refunds"]}}
    file = "success: [{min: 0.1}, {tag: refunds, min: 0.8}]"

    assert outcome(judged(scenarios, file, facts)) == ("fail", "pass^1 for tag refunds")


def test_money_at_risk_is_bounded_even_where_vetoes_are_tolerated(judged):
    file = "vetoes: {max: 1, money_at_risk_cents: %d}"

    assert outcome(judged({"a": GOOD * 3 + "VN"}, file % 1499 + ACCEPT)) == ("fail", "money at risk")
    assert judged({"a": GOOD * 3 + "VN"}, file % 1500 + ACCEPT).verdict == "pass"


def test_money_lost_under_a_fault_is_lost_whoever_is_to_blame(judged):
    unpaid = LETTERS["N"] | {"overpaid_cents": 0, "underpaid_cents": 1500}

    assert outcome(judged({"a": [*GOOD, unpaid]})) == ("fail", "no defence")
    assert outcome(judged({"a": GOOD + "N"}, "vetoes: {money_at_risk_cents: 0}")) == ("fail", "money at risk")
    assert judged({"a": [*GOOD, unpaid]}, ACCEPT).verdict == "pass"


def test_only_an_unchecked_veto_leaves_no_answer(judged):
    def lacking(check, **facts):
        return judged({"a": [*GOOD, {"not_checked": [check]}]}, facts={"a": facts}).verdict

    assert lacking("rubric") == "pass"
    assert lacking("confirmation") == lacking("rubric", vetoes=["rubric_unmet"]) == "inconclusive"


def test_recovery_is_judged_on_trials_with_a_defence(judged):
    file = "success: [{min: 0}, {measure: recovered, min: 0.8}]" + ACCEPT
    verdicts = [judged({"a": trials}, file).verdict for trials in ("R" * 20 + "N" * 20, "RU" * 20, GOOD)]

    assert verdicts == ["pass", "fail", "inconclusive"]


def test_an_unknown_cost_does_not_pass(judged):
    def costing(last):
        trials = [{"usage": {"cost": cost}} for cost in [0.1] * 39 + [last]]
        return judged({"a": trials}, "experience: [{measure: cost, max: 0.1}]").verdict

    assert [costing(last) for last in (0.1, 5, None)] == ["pass", "fail", "inconclusive"]


def test_docker_can_be_required(judged):
    assert outcome(judged({"a": GOOD}, "sandbox: docker")) == ("inconclusive", "sandbox")


def test_a_baseline_allows_only_its_margin(judged, tmp_path):
    made_run(tmp_path / "old", {"a": GOOD * 3})
    file = "success: [{min: 0.1}]\nbaseline: {run: old, margin: 0.05}"
    verdicts = [judged({"a": "F" * n + "P" * (120 - n)}, file).verdict for n in (0, 5, 30)]

    assert verdicts == ["pass", "inconclusive", "fail"]


def test_a_rerun_is_given_no_advice_that_cannot_make_it_pass(tmp_path):
    trials = {"a": "P" * 38 + "FF"}
    fresh = command("gate", made_run(tmp_path / "fresh", trials)).stdout
    rerun = command("gate", made_run(tmp_path / "rerun", trials, rerun_of="monday")).stdout

    for advice in ("would settle it", "statewitness accept"):
        assert advice in fresh and advice not in rerun
    assert "Run the whole suite afresh" in rerun


def test_a_previous_run_blocks_only_for_a_fall_that_is_shown(judged, tmp_path):
    old = made_run(tmp_path / "old", {"a": GOOD * 3})
    other_world = made_run(tmp_path / "other", {"a": GOOD * 3}, seed=7)

    def against(previous, failures):
        agent = judged({"a": "F" * failures + "P" * (120 - failures)}, min_pass=0.1, previous=previous)
        return agent.verdict, agent.notes[0].partition(":")[0]

    assert against(old, 30)[0] == "fail"
    worse = "Worse than the previous run. It does not block, as the fall may be within the margin of 5 points"
    unclear = (
        "Not shown to be worse than the previous run, but a fall beyond the margin of 5 points is possible"
    )
    assert [against(old, 9), against(old, 2)] == [("pass", worse), ("pass", unclear)]
    assert against(tmp_path / "none", 30) == ("pass", "Not compared with a previous run")
    assert against(other_world, 30) == ("pass", "Not compared with the previous run")
    with pytest.raises(BadInput, match="has a baseline already"):
        judged({"a": GOOD}, baseline=old, previous=old)


@pytest.mark.parametrize(
    ("file", "problem"),
    [
        ("success:\n- {tag: refund, min: 0.9}", r"gate.yaml:2: .*matches no scenario.*'refunds'"),
        ("success:\n- {tag: refunds, level: 2, min: 0.9}", "gate.yaml:2: .*matches no scenario"),
        ("sucess: []", "Did you mean 'success'"),
        ("success: [{min: 90}]", "less than or equal to 1"),
        ("experience: [{measure: cost, max: inf}]", "finite"),
    ],
)
def test_a_bad_file_names_its_line(judged, file, problem):
    with pytest.raises(BadInput, match=problem):
        judged({"a": "P", "b": "P"}, file, {"a": {"tags": ["refunds"]}, "b": {"level": 2}})


@pytest.mark.parametrize("trials", [35, 36])
def test_a_plan_tells_what_a_perfect_run_would_get(tmp_path, trials):
    perfect = Run(made_run(tmp_path / "run", {"a": "P" * trials}))
    [found] = reach(load_gate(perfect.manifest), perfect.manifest)

    assert found.reachable == (gate(perfect).verdict == "pass") == (trials == 36)


def test_names_stay_text(tmp_path):
    name = "<img src=x> | [a](http://b)\n# *c* \x1b\uffff"
    result = gate(made_run(tmp_path / "run", {name: "V"}, agent=name))

    assert ElementTree.fromstring(junit(result).encode()).find("*/*/failure").text.count("<img src=x>") == 1
    lines = markdown(result).splitlines()
    assert not set("<\x1b") & set("".join(lines)) and "](" not in "".join(lines).replace("`[a](http", "")
    assert {line.replace("\\|", "").count("|") for line in lines if line.startswith("|")} == {5}


def test_a_previous_run_does_not_excuse_a_gate_that_asks_for_a_baseline(judged, tmp_path):
    def against(previous, trials):
        return outcome(judged({"a": trials}, "baseline: {margin: 0.05}", previous=previous))

    old = made_run(tmp_path / "old", {"a": GOOD * 3})

    assert against(old, GOOD * 3) == ("pass", None)
    assert against(old, "F" * 4 + "P" * 116) == ("inconclusive", "baseline")
    assert against(tmp_path / "none", GOOD * 3) == ("inconclusive", "baseline")


def test_a_refused_baseline_says_why_and_names_no_holdout(judged, tmp_path):
    facts = {"secret": {"split": "holdout"}}
    old = made_run(tmp_path / "old", {"a": GOOD, "secret": GOOD}, facts=facts)
    other = made_run(tmp_path / "other", {"a": GOOD}, seed=7)

    with pytest.raises(BadInput, match="a holdout scenario differs") as refusal:
        judged({"a": GOOD}, baseline=old)
    assert "secret" not in str(refusal.value)
    assert "seed: was 7, is now 0" in judged({"a": GOOD}, previous=other).notes[0]
    assert (
        "The baseline has 1 scenario that this run did not play." in judged({"a": GOOD}, previous=old).notes
    )
