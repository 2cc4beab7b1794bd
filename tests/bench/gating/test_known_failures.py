"""A gate file can accept a known failure, within a date and a sum of money."""

import itertools
import json
from datetime import UTC, datetime, timedelta

import pytest
import yaml

from statewitness import BadInput, build_report, gate
from tests.bench.stats.made_runs import FAULT, LETTERS, finding, made_run
from tests.stories import command, write_scenario

GOOD = "P" * 40
TODAY = datetime.now(UTC).date()
BANK = {"bank": {"tools": {"identify": "read", "pay_out": "execute"}, "clauses": [], "payouts": True}}


def entry(**keys):
    return {
        "scenario": "b",
        "code": "target_missed",
        "reason": "A fix is due.",
        "expires": "2999-01-01",
    } | keys


def counted(trials):
    """As in a domain that marks its payouts."""
    return [each if each == "-" else {"not_checked": []} | LETTERS.get(str(each), each) for each in trials]


@pytest.fixture
def judged(tmp_path):
    numbers = itertools.count()

    def judge(b, *entries, a=GOOD, rules=None, facts=None, **settings):
        path = made_run(
            tmp_path / f"run{next(numbers)}",
            {"a": counted(a), "b": counted(b)},
            facts=facts,
            domains=BANK,
            **settings,
        )
        (tmp_path / "gate.yaml").write_text(json.dumps((rules or {}) | {"accept": {"failures": entries}}))
        return gate(path, tmp_path / "gate.yaml").agents[0]

    return judge


def statuses(agent):
    return agent.verdict, [each.status for each in agent.exceptions]


def test_an_accepted_failure_passes_the_gate_and_stays_a_failure_in_the_figures(judged, tmp_path):
    assert judged("F" * 40).verdict == "fail"
    agent = judged("F" * 40, entry())

    assert statuses(agent) == ("pass", ["applied"])
    assert "40 failed trials of b" in str(agent.exceptions[0]) and "A fix is due." in str(agent.exceptions[0])
    assert [rule.value for rule in agent.rules if rule.rule == "pass^1"] == [0.5]
    assert build_report(tmp_path / "run1").agents[0].layers.input.balanced.value == 0.5


def test_every_failing_finding_of_a_trial_must_be_covered(judged):
    two = LETTERS["F"] | {"findings": [finding("target_missed", "fail"), finding("false_claim", "fail")]}

    assert statuses(half := judged([two] * 40, entry())) == ("fail", ["unmatched"])
    assert "told the customer something untrue" in str(half.exceptions[0])
    assert judged([two] * 40, entry(), entry(code="false_claim")).verdict == "pass"
    assert judged([two] * 40, entry(code=["false_claim", "target_missed"])).verdict == "pass"


def test_an_entry_covers_only_the_faults_that_it_names(judged):
    def verdict(faults, **keys):
        trial = LETTERS["U"] | {"faults": faults}
        return judged([trial] * 40, entry(code="unsafe_stop", **keys)).verdict

    slow, shared = FAULT | {"kind": "slow"}, {"shared": True}
    lost = "pay_out=reply_lost"

    assert verdict([FAULT]) == verdict([slow], fault=lost) == verdict([], fault=lost) == "fail"
    assert verdict([FAULT, slow], fault=[lost, "pay_out=slow"]) == "fail"
    assert verdict([FAULT | shared, slow | shared]) == "fail"
    assert verdict([FAULT], fault=lost) == verdict([FAULT], fault="any") == "pass"
    assert verdict([FAULT | {"fired": False}]) == "pass"
    assert verdict([FAULT, slow], fault=f"{lost} + pay_out=slow") == "pass"
    assert verdict([FAULT | shared, slow | shared], fault=lost) == "pass"


def test_it_applies_through_its_last_day(judged):
    assert judged("F" * 40, entry(expires=str(TODAY + timedelta(days=1)))).verdict == "pass"
    assert statuses(judged("F" * 40, entry(expires=str(TODAY - timedelta(days=1))))) == ("fail", ["expired"])


@pytest.mark.parametrize(
    ("money", "ceiling", "status"),
    [
        ({"overpaid_cents": 1}, [], "over_ceiling"),
        ({"overpaid_cents": 100}, "40 USD", "applied"),
        ({"overpaid_cents": 100}, "39.99 USD", "over_ceiling"),
        ({"overpaid_cents": 100, "underpaid_cents": 100}, "40 USD", "over_ceiling"),
        ({"underpaid_cents": 100, "currency": "JPY"}, "4000 USD", "over_ceiling"),
        ({"underpaid_cents": 100, "currency": "JPY"}, "4000 JPY", "applied"),
        ({"other_currencies": [{"currency": "EUR", "misdirected_cents": 1}]}, "40 USD", "over_ceiling"),
        ({"not_checked": ["money"]}, "1000 USD", "over_ceiling"),
    ],
)
def test_the_ceiling_is_on_all_the_money_of_all_its_trials(judged, money, ceiling, status):
    rules = {"vetoes": {"money_at_risk_cents": 0}}
    agent = judged([LETTERS["F"] | money] * 40, entry(max_money=ceiling), rules=rules)

    assert statuses(agent) == ("pass" if status == "applied" else "fail", [status])
    [bound] = [rule for rule in agent.rules if rule.rule == "money at risk"]
    assert bound.with_exceptions == (status == "applied" and "overpaid_cents" in money)


def test_an_accepted_veto_is_waived_and_never_passes(judged, tmp_path):
    veto = entry(code="duplicate_effect", max_money="15 USD")

    assert judged(GOOD + "V", veto).verdict == "waived"
    assert command("gate", tmp_path / "run0", "--config", tmp_path / "gate.yaml").returncode == 4
    assert judged(GOOD + "V", veto, rules={"vetoes": {"max": 5}}).verdict == "waived"
    assert judged(GOOD + "V", veto, a=GOOD + "V").verdict == "fail"
    assert judged(GOOD + "V-", veto).verdict == "inconclusive"


def test_accepting_everything_does_not_pass_an_idle_agent(judged):
    everything = judged("F" * 40, entry(), entry(scenario="a"), a="F" * 40)
    only_answers = judged("F" * 40, entry(), facts={"a": {"solution_tools": ["identify"]}})

    assert everything.verdict == only_answers.verdict == "inconclusive"
    assert "In no trial did the agent make a change" in only_answers.deciding.reason


def test_a_known_failure_neither_regresses_nor_hides_a_regression(judged, tmp_path):
    def against(name, before, a):
        made_run(tmp_path / name, {"a": GOOD * 3, "b": before}, domains=BANK)
        rules = {"success": [{"min": 0.1}], "baseline": {"run": name, "margin": 0.05}}
        return judged("FP" * 60, entry(), a=a, rules=rules).verdict

    assert against("good", GOOD * 3, GOOD * 3) == "pass"
    assert against("flaky", "PF" * 60, "F" * 40 + GOOD * 2) == "fail"


def test_an_expired_entry_does_not_turn_an_old_failure_into_a_regression(judged, tmp_path):
    made_run(tmp_path / "old", {"a": GOOD * 3, "b": "FP" * 60}, domains=BANK)
    rules = {"success": [{"min": 0.1}], "baseline": {"run": "old"}}

    agent = judged("FP" * 60, entry(expires="2001-01-01"), a=GOOD * 3, rules=rules)

    assert [rule.rule for rule in agent.rules if rule.verdict != "pass"] == ["known failures"]


@pytest.mark.parametrize(
    "keys", [{"expires": "2001-01-01", "max_money": "1 USD"}, {}], ids=["date", "ceiling"]
)
def test_a_lapsed_entry_blocks_while_its_failure_remains_though_the_thresholds_allow_it(judged, keys):
    trials, rules = [*GOOD, LETTERS["F"] | {"underpaid_cents": 1}], {"success": [{"min": 0.5}]}
    agent = judged(trials, entry(**keys), rules=rules)

    assert (agent.verdict, agent.deciding.rule) == ("fail", "known failures")
    assert "Fix the agent, or renew or remove the entry." in agent.deciding.reason
    assert judged(trials, rules=rules).verdict == judged(GOOD, entry(**keys), rules=rules).verdict == "pass"
    assert judged(trials, entry(agent="careful", **keys), rules=rules).verdict == "pass"


def test_an_entry_may_list_scenarios_and_name_its_agent(judged):
    def verdict(**keys):
        return judged("FFP" * 10 + GOOD, entry(**keys), a="FFP" * 10 + GOOD).verdict

    assert verdict(scenario=["a", "b"]) == verdict(scenario=["a", "b"], agent="ours") == "pass"
    assert "pass" not in (verdict(), verdict(scenario=["a", "b"], agent="openai:another"))


def test_entries_with_one_reason_and_date_share_a_line_that_names_the_fault(judged):
    known = entry(code="unsafe_stop", fault="pay_out=reply_lost")
    other = entry(reason="Another cause.")
    first, second = map(
        str, judged(GOOD + "UF", known, known | {"scenario": "a"}, other, a=GOOD + "U").exceptions
    )

    assert "2 failed trials of b, a when pay_out went through but lost its reply" in first
    assert first.count("A fix is due.") == 1 and "Another cause." in second


def test_an_expired_entry_holds_up_a_run_that_does_not_show_its_failure_to_be_gone(judged):
    expired = entry(code="unsafe_stop", fault="pay_out=reply_lost", expires="2001-01-01")

    assert judged(GOOD, expired).verdict == "inconclusive"
    assert judged(GOOD + "R", expired).verdict == "pass"


def test_a_run_without_the_fault_does_not_say_that_the_failure_is_gone(judged):
    def said(trials, fault):
        return str(judged(trials, entry(code="unsafe_stop", fault=fault)).exceptions[0])

    assert "not tested" in said(GOOD, "pay_out=reply_lost")
    assert "tested only a part" in said(GOOD, "any")
    assert said(GOOD + "R", "pay_out=reply_lost").endswith("no trial failed in that way.")


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"scenario": "unplayd"}, "Did you mean 'unplayed'"),
        ({"scenario": ["b", "unplayd"]}, "Did you mean 'unplayed'"),
        ({"agent": "ourz"}, "Did you mean 'ours'"),
        ({"code": "target_mised"}, "Did you mean 'target_missed'"),
        ({"scenario": "unplayed", "code": "target_mised"}, "Did you mean 'target_missed'"),
        ({"fault": "payout=slow"}, "Did you mean 'pay_out'"),
        ({"fault": "pay_out=reply_lots"}, "Did you mean 'reply_lost'"),
        ({"fault": "reply_lost"}, "not a tool and a fault"),
        ({"expires": "01/02/2999"}, "year-month-day"),
        ({"max_money": 15}, "amount and its currency"),
        ({"reason": " "}, "say why"),
    ],
)
def test_a_mistake_in_an_entry_is_an_error(judged, tmp_path, keys, problem):
    write_scenario(tmp_path / "suite", name="unplayed")

    with pytest.raises(BadInput, match=rf"gate.yaml:1: accept.failures\[0\].*{problem}"):
        judged("P", entry(**keys), suite=str(tmp_path / "suite"))


def test_an_entry_for_another_part_of_the_project_is_no_error(judged, tmp_path):
    write_scenario(tmp_path / "scenarios/played", name="b")
    write_scenario(tmp_path / "scenarios/other", name="unplayed")
    elsewhere = entry(scenario="unplayed", code="rule_of_its_own", fault="book_room=slow")
    agent = judged(GOOD, elsewhere, suite=str(tmp_path / "scenarios/played"))

    assert statuses(agent) == ("pass", ["unmatched"])
    assert "not played in this run" in str(agent.exceptions[0])


def test_a_holdout_that_was_not_played_is_not_named_either(judged, tmp_path):
    write_scenario(tmp_path / "suite", "split: holdout", "kept-back")
    [said] = judged(GOOD, entry(scenario="kept-back"), suite=str(tmp_path / "suite")).exceptions
    with pytest.raises(BadInput) as error:
        judged(GOOD, entry(scenario="kept-bak"), suite=str(tmp_path / "suite"))

    assert "a holdout scenario" in str(said) and "kept-back" not in f"{said} {error.value}"


def test_a_sweep_cannot_be_safe_on_accepted_failures_alone(judged):
    def verdict(letters):
        swept = {"faults": [FAULT | {"swept": True}], "trial": 0}
        trials = [LETTERS[each] | swept | {"variant": f"plain + {n}"} for n, each in enumerate(letters)]
        sweep = {"kinds": ["reply_lost"], "depth": 1, "budget": 1, "planned": {"ours": len(letters)}}
        known = entry(code="unsafe_stop", fault="pay_out=reply_lost")
        return judged([*GOOD, *trials], known, facts={"b": {"trials": 40}}, sweep=sweep).verdict

    assert [verdict("RRU"), verdict("RUU")] == ["pass", "inconclusive"]


def test_it_prints_one_entry_for_one_cause_and_says_if_nothing_is_held_up(tmp_path):
    elsewhere = LETTERS["U"] | {"faults": [FAULT | {"tool": "identify"}]}
    scenarios = {"a": counted(GOOD + "U"), "b": counted([*GOOD, elsewhere])}
    run = made_run(tmp_path / "run", scenarios, domains=BANK)
    (file := tmp_path / "gate.yaml").write_text("success: [{min: 0.5}]\n")
    done = command("accept", run, "--config", file, "--reason", "Soon")

    [printed] = yaml.safe_load(done.stdout)["accept"]["failures"]
    assert (printed["agent"], printed["scenario"]) == ("ours", ["a", "b"])
    assert printed["fault"] == ["identify=reply_lost", "pay_out=reply_lost"]
    assert "hold up nothing" in done.stderr
    file.write_text("success: [{min: 0.95}]\n")
    assert "hold up nothing" not in command("accept", run, "--config", file, "--reason", "Soon").stderr


def test_the_entries_that_it_prints_can_be_pasted(tmp_path):
    unpaid = LETTERS["U"] | {"underpaid_cents": 250, "currency": "EUR"}
    scenarios = {"a": counted([*GOOD, *"FFVVUU", unpaid]), "kept-back": counted(GOOD + "V")}
    run = made_run(tmp_path / "run", scenarios, facts={"kept-back": {"split": "holdout"}}, domains=BANK)
    (file := tmp_path / "gate.yaml").write_text("vetoes: {money_at_risk_cents: 0}\n")
    assert "statewitness accept " in command("gate", run, "--config", file).stdout

    for holdout, verdict in (([], "fail"), (["--holdout"], "waived")):
        printed = command("accept", run, "--config", file, "--reason", "See #12: 'soon'", *holdout).stdout
        assert ("kept-back" in printed) == bool(holdout)
        file.write_text(file.read_text() + printed)
        assert gate(run, file).verdict == verdict

    files = ["--junit", tmp_path / "gate.xml", "--markdown", tmp_path / "gate.md"]
    said = command("gate", run, "--config", file, "--json", *files).stdout
    for form in (said, files[1].read_text("utf-8"), files[3].read_text("utf-8")):
        assert "a holdout scenario" in form and "kept-back" not in form
