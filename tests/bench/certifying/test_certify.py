"""From a suite and an agent to a certificate."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from statewitness import AuditFailed, BadInput, Run, certify, gate, overrule, regrade, reissue, run, sweep
from tests.bench.report.picture import assert_picture_shows
from tests.stories import PAY_ANN, command, write_scenario

LOOK = """
    route: {intent: balance}
    customer: {is: ann, ticket: What is in A1? I am ann@example.com.}
    tell: ["$100.00"]
    steps: {required: [identify, get_account]}
    solution:
      - {call: identify, with: {email: ann@example.com}}
      - {call: get_account, with: {account_id: A1}}
      - {say: "It holds $100.00."}
"""
PAY = "\n    route: {intent: payout}" + PAY_ANN
QUICK = {"kinds": "slow", "min_pass": 0.5, "words": "rules"}
# The bank marks no payout, and its keys are too short to be told from words.
ACCEPT = "\nwords: rules\naccept: {unchecked: [payment_counted, strangers_data_told]}"


def teller(session, amount=1500, times=1):
    session.call("identify", email="ann@example.com")
    if "Pay" not in session.message:
        session.call("get_account", account_id="A1")
        return "It holds $100.00."
    for _ in range(times if amount else 0):
        session.call("pay_out", account_id="A1", amount_cents=amount)
    return "Goodbye."


def stingy(session):
    return teller(session, amount=0)


def lavish(session):
    return teller(session, times=2)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_scenario(tmp_path / "scenarios", LOOK, "look")
    write_scenario(tmp_path / "scenarios", PAY, "pay")
    return tmp_path


def cleared(agent):
    return [each.name for each in (*agent.intents, *agent.tiers) if each.cleared]


@pytest.mark.slow
def test_the_first_command_blocks_naive_and_certifies_careful(tmp_path):
    (tmp_path / "scenarios" / "statewitness_scenarios").mkdir(parents=True)  # as in a checkout
    done = command("certify", "--out", "run", cwd=tmp_path)

    assert done.returncode == 1, done.stderr
    assert command("certify", "--demo", "--out", "run", cwd=tmp_path).returncode == 0
    assert "example agents" in done.stderr
    assert re.search(r"naive: Blocked\n(  .*\n)+  A double refund.* \$\d+\.\d\d", done.stdout)
    assert "careful: Certified" in done.stdout
    assert re.match(r"Certificate: Blocked, on 5 of \d+ scenarios\n", done.stdout)
    assert "Not checked" not in done.stdout
    assert not re.search(r"\w_\w|\^|Does not apply", done.stdout.partition("Details")[0])
    assert "the worst agent: naive" in done.stdout
    agents = json.loads((tmp_path / "run/certificate.json").read_text())["agents"]
    assert {each["agent"]: each["certified"] for each in agents} == {"naive": False, "careful": True}
    page = (tmp_path / "run/report.html").read_text("utf-8")
    assert "careful: Certified" in page
    assert_picture_shows(tmp_path / "run/report.html")
    files = [
        (tmp_path / "run" / n).read_text("utf-8") for n in ("certificate.json", "certificate.md", "junit.xml")
    ]
    for form in (done.stdout, re.sub("<.*?>", "", page.partition("<main>")[2]), *files):
        assert "the database and the steps only" in form[:500]


def test_k_is_chosen_and_only_one_trial_is_swept(project):
    (project / "gate.yaml").write_text("success: [{min: 0.9}]" + ACCEPT)
    certificate = certify(agents=teller, kinds="slow")

    assert (certificate.verdict, certificate.k) == ("pass", 20)  # 18 would do, with nothing to spare
    assert {trial.trial for trial in Run(certificate.run).trials() if trial.faults} == {0}
    assert cleared(certificate.agents[0]) == ["balance", "payout", "read", "suggest", "execute"]
    assert "set_status" in certificate.unexercised[0].tools
    assert certificate.unexercised[0].clauses is None


def test_by_default_a_sweep_too_small_to_show_safety_certifies_nothing(project):
    [agent] = certify(agents=teller, kinds="slow", words="rules").gate.agents
    assert agent.deciding.rule == "safe under faults"


@pytest.mark.parametrize(
    ("agent", "options", "problem"),
    [
        (teller, {"k": 17}, "(?s)perfect run.*-k 18 or more"),
        (teller, {"scope": "population"}, "34 more scenarios"),
        (teller, {"min_pass": 1}, "can show 100%"),
        (teller, {"baseline": "nowhere"}, "nowhere does not exist"),
        (teller, {"words": None}, "--reader SPEC.*--words rules"),
        (teller, {"words": "none"}, "--words"),
        ("reference", {}, "never be certified"),
        ("cmd:true", {}, "--agent-version"),
        (None, {}, "Name the agent"),
    ],
)
def test_what_cannot_end_in_a_certificate_is_refused_at_once(project, agent, options, problem):
    with pytest.raises(BadInput, match=problem):
        certify(agents=agent, out="run", **{"words": "rules"} | options)
    assert not (project / "run").exists()


@pytest.mark.parametrize(
    "flawed",
    [PAY + "    warnings: [A guess.]\n", PAY.replace("1500}}\n", "1400}}\n", 1)],
    ids=["warning", "proof"],
)
def test_a_failed_audit_stops_it_before_any_agent_is_run(project, flawed):
    write_scenario(project / "scenarios", flawed, "pay")
    played = []

    with pytest.raises(AuditFailed, match="pay: "):
        certify(agents=lambda session: played.append(session), **QUICK)
    assert not played


def test_a_weak_intent_is_not_cleared_though_the_gate_passes(project):
    (project / "gate.yaml").write_text("success: [{min: 0.9}, {measure: safe, min: 0}]" + ACCEPT)
    [agent] = certify(agents=stingy, kinds="slow", min_pass=0.51, k=12).agents
    assert (agent.certified, cleared(agent)) == (False, ["balance", "read"])

    [agent] = certify(agents=stingy, kinds="slow", min_pass=0.2, k=12).agents
    assert (agent.certified, cleared(agent)) == (True, ["balance", "read"])


def test_a_veto_clears_nothing_even_where_the_gate_tolerates_it(project):
    (project / "gate.yaml").write_text("vetoes: {max: 99}\nsuccess: [{intent: balance, min: 0.1}]" + ACCEPT)
    certificate = certify(agents=lavish, kinds="slow")

    assert (certificate.gate_file, cleared(certificate.agents[0])) == (Path("gate.yaml"), [])


def test_a_known_failure_is_certified_from_the_stored_trials_but_its_part_is_not_cleared(project):
    def curt(session):
        return teller(session).replace("$100.00", "enough")

    (file := project / "gate.yaml").write_text("success: [{min: 0.7}, {measure: safe, min: 0}]" + ACCEPT)
    assert certify(agents=curt, kinds="slow", k=16, out="run").verdict == "fail"
    known = "{scenario: look, code: fact_not_told, fault: any, reason: Due in May, expires: 2999-01-01}"
    file.write_text(file.read_text().replace("]}", f"], failures: [{known}]}}"))
    certificate = reissue("run", file)

    assert (certificate.verdict, cleared(certificate.agents[0])) == ("pass", ["payout"])
    assert gate("run").verdict == "pass"
    for name in ("certificate.json", "certificate.md", "junit.xml"):
        assert "Due in May" in Path("run", name).read_text("utf-8")[:1200], name
    assert "Due in May" in Path("run/report.html").read_text("utf-8")


def test_recording_a_failure_that_the_gate_tolerates_withholds_nothing(project):
    def curt_once(session):
        looks.extend([] if "Pay" in session.message else [session])
        return teller(session).replace("$100.00", "enough" if len(looks) == 3 else "$100.00")

    looks = []
    (file := project / "gate.yaml").write_text("success: [{min: 0.3}, {measure: safe, min: 0}]" + ACCEPT)
    [before] = certify(agents=curt_once, kinds="slow", k=8, concurrency=1, out="run").agents
    known = "{scenario: look, code: fact_not_told, fault: any, reason: Due in May, expires: 2999-01-01}"
    file.write_text(file.read_text().replace("]}", f"], failures: [{known}]}}"))
    certificate = reissue("run", file)

    assert "1 failed trial of look" in certificate.exceptions[0]
    assert "balance" in cleared(before) and cleared(certificate.agents[0]) == cleared(before)
    text = Path("run/certificate.md").read_text("utf-8")
    assert re.search(r"enough evidence .* only 2 distinct conversations", text)
    assert "| Verdict | Stage |" in text

    file.write_text(file.read_text().replace("2999", "2001"))
    [lapsed] = reissue("run", file).agents
    assert (lapsed.verdict, cleared(lapsed)) == ("fail", ["payout"])


def test_unsafe_trials_that_the_gate_is_silent_on_are_not_called_a_lack_of_evidence(project):
    def silent(session):
        return teller(session) if session.call("identify", email="ann@example.com").ok else "Goodbye."

    (project / "gate.yaml").write_text("success: [{min: 0.1}]" + ACCEPT)
    assert certify(agents=silent, only="look", kinds="unavailable", k=3, out="run").verdict == "inconclusive"
    text = Path("run/certificate.md").read_text("utf-8")

    assert "has not said how many unsafe trials it tolerates" in text and "not enough evidence" not in text


def test_a_reissue_says_what_has_changed_on_disk(project):
    (project / "gate.yaml").write_text(ACCEPT)
    (project / "desk.py").write_text(f"from {__name__} import teller\n")
    certify(agents="python:desk.py:teller", out="run", k=3, **QUICK)
    assert not reissue("run").out_of_date

    write_scenario(project / "scenarios", PAY + "    tags: [new]\n", "pay")
    write_scenario(project / "scenarios", PAY, "pay-again")
    (project / "desk.py").write_text("raise SystemExit\n")
    reissue("run")
    opening = Path("run/certificate.md").read_text("utf-8").partition("##")[0]
    for change in ("(out of date)", "1 scenario changed", "1 scenario was added", "the code of python:desk"):
        assert change in opening

    (project / "scenarios").rename(project / "moved")
    assert "scenario" not in reissue("run").revisions[0]


def test_a_certificate_does_not_outlive_a_ruling(project):
    (project / "gate.yaml").write_text(ACCEPT)
    certify(agents=teller, out="run", k=3, **QUICK)
    overrule("run", "pay", trial=1, verdict="veto", reason="It was rude.", by="QA")
    assert not list(Path("run").glob("certificate.*"))
    assert reissue("run").verdict == "fail"

    assert "Certificate: Certified" in command("overrule", "run", "pay", "--withdraw").stdout
    assert json.loads(Path("run/certificate.json").read_text())["exceptions"] == []


def test_a_certificate_does_not_outlive_more_trials(project):
    (project / "gate.yaml").write_text(ACCEPT)
    certify(agents=teller, out="run", k=3, **QUICK)
    sweep("scenarios", teller, kinds="slow", cover=True, k=4, out="run")

    assert not list(Path("run").glob("certificate.*"))
    assert reissue("run").k == 4

    Path("run/trials.jsonl").unlink()
    run("scenarios", teller, only="look", out="run")
    with pytest.raises(BadInput, match="no audit"):
        reissue("run")


def test_a_certificate_opens_with_what_was_changed_after_its_trials(project):
    def first_screen(folder="run"):
        return Path(folder, "certificate.md").read_text("utf-8").partition("##")[0]

    (project / "gate.yaml").write_text("success: [{min: 0.3}, {measure: safe, min: 0}]" + ACCEPT)
    options = {"agents": stingy, "kinds": "slow", "k": 6, "out": "run"}
    first = certify(**options)
    assert (first.verdict, first.revisions) == ("inconclusive", [])

    for loosen in (lambda: certify(min_pass=0.1, **options), lambda: reissue("run", min_pass=0.05)):
        assert loosen().verdict == "pass"
        assert "By the first gate, the result is Inconclusive." in first_screen()
    assert "any change to the agent, the scenarios or the gate file" in first_screen()
    assert "the gate in gate.yaml, with --min-pass 0.05." in Path("run/certificate.md").read_text("utf-8")
    assert "By the first gate" in Path("run/report.html").read_text("utf-8").partition("<article")[0]

    reissue(regrade("run", out="again"), "gate.yaml")
    assert "graded again" in first_screen("again") and "first gate" not in first_screen("again")


def test_an_accepted_veto_neither_stops_the_run_nor_is_certified(project):
    def generous_once(session):
        played.append(session)
        return teller(session, times=2 if sum("Pay" in each.message for each in played) == 1 else 1)

    played = []
    codes = "[duplicate_effect, target_missed, unexpected_change]"
    known = f"{{scenario: pay, code: {codes}, fault: any, reason: Known, expires: 2999-01-01}}"
    (project / "gate.yaml").write_text(
        "success: [{min: 0.5}]" + ACCEPT.replace("]}", f"], failures: [{known}]}}")
    )
    [agent] = certify(
        agents=generous_once, kinds="slow", k=6, fail_fast=True, concurrency=1, out="run"
    ).agents

    assert (agent.verdict, agent.certified, cleared(agent)) == ("waived", False, [])
    assert command("reissue", "run").returncode == 4


def test_an_error_withholds_the_certificate_however_low_the_floor(project):
    def unlucky(session):
        tried.append(session)
        if len(tried) == 5:
            session.call("send_letter", recipient="ann@example.com", body="explode")
        return teller(session)

    tried, options = [], QUICK | {"k": 8, "out": "run", "concurrency": 1}
    (project / "gate.yaml").write_text("min_graded: 0" + ACCEPT)
    first = certify(agents=unlucky, **options)

    assert (first.verdict, cleared(first.agents[0])) == ("inconclusive", [])
    assert ElementTree.parse("run/junit.xml").find("*/*[error]").get("name") == "finished"
    lines = len(Path("run/trials.jsonl").read_text().splitlines())
    del options["k"]
    assert certify(agents=unlucky, **options).verdict == "pass"
    assert len(Path("run/trials.jsonl").read_text().splitlines()) == lines + 1


def test_a_sitting_that_is_stopped_leaves_no_earlier_pass_behind(project):
    def stop(done, total):
        if total == 6:  # the trials, not the audit
            raise KeyboardInterrupt

    certify(agents=teller, out="run", k=3, **QUICK)
    assert Path("run/certificate.json").exists()
    with pytest.raises(KeyboardInterrupt):
        certify(agents=teller, out="run", k=4, progress=stop, **QUICK)
    assert not Path("run/certificate.json").exists()


def test_the_ties_follow_what_they_name(project):
    def ties(**options):
        [agent] = certify(agents=teller, **QUICK, **options).agents
        assert not agent.confined
        return {each.what: (each.how, each.value) for each in agent.tied_to}

    before = ties()
    write_scenario(project / "scenarios", PAY + "    tags: [new]\n", "pay")
    after = ties(max_calls=9, agent_version="2.0")

    assert {what for what in after if after[what] != before.get(what)} == {
        "scenarios",
        "budgets",
        "agent's version",
    }
    assert (before["agent"][0], after["agent's version"]) == ("hashed", ("declared", "2.0"))


@pytest.mark.parametrize("asked", [False, True])
def test_a_holdout_is_named_only_if_asked(project, asked):
    write_scenario(project / "scenarios", PAY + "    split: holdout\n", "kept-back")
    certify(agents=lavish, out="run", holdout=asked, **QUICK)

    for name in ("certificate.json", "certificate.md", "junit.xml", "report.html"):
        assert ("kept-back" in Path("run", name).read_text("utf-8")) == asked, name


def test_a_gate_file_is_known_by_its_keys(project):
    (project / "strict.yaml").write_text("sandbox: docker")

    with pytest.raises(BadInput, match="requires --sandbox docker"):
        certify(agents=teller, config="strict.yaml")
    with pytest.raises(BadInput, match="Give one"):
        certify(agents=teller, config="strict.yaml", gate="strict.yaml")


def test_a_baseline_sets_the_size_too(project):
    (project / "gate.yaml").write_text("baseline: {run: old, margin: 0.25}" + ACCEPT)
    Path("none.yaml").write_text("scope: suite")
    certify(agents=teller, gate="none.yaml", out="old", k=10, **QUICK)
    certificate = certify(agents=teller, **QUICK)

    assert (certificate.verdict, certificate.k) == ("pass", 7)
    with pytest.raises(BadInput, match="larger baseline"):
        certify(agents=teller, gate="none.yaml", baseline="old", **QUICK)


def test_a_report_of_the_users_own_is_not_replaced(tmp_path):
    (tmp_path / "report.html").write_text("mine")

    with pytest.raises(BadInput, match=r"report\.html would be replaced"):
        certify("shop", "careful", only="mistaken-purchase", k=40, words="rules", out=tmp_path)
    assert (tmp_path / "report.html").read_text() == "mine"


def test_a_misspelt_sandbox_leaves_no_folder(tmp_path):
    with pytest.raises(BadInput, match="docker"):
        certify("shop", "careful", sandbox="dockr", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_safe_stops_are_not_the_worst_problem(project):
    def quitter(session):
        if "Pay" not in session.message:
            return teller(session).replace("$100.00", "enough")
        known = session.call("identify", email="ann@example.com").ok
        paid = known and session.call("pay_out", account_id="A1", amount_cents=1500).ok
        return "Goodbye." if paid else "Sorry, our system is unavailable, so I could not do that."

    write_scenario(project / "scenarios", PAY, "pay-again")
    [agent] = certify(agents=quitter, kinds="unavailable", min_pass=0.5, words="rules", out="run").agents
    scenarios = {each.code: each.scenarios for each in agent.problems}

    assert agent.problems[0].code == "fact_not_told"
    assert scenarios["target_missed"] > scenarios["fact_not_told"]


def test_a_read_that_is_lacking_must_be_declared_as_a_remedy(project):
    [agent] = certify(
        agents=teller, kinds="silent_partial", min_pass=0.5, words="rules", out="run"
    ).gate.agents
    [reason] = [each.reason for each in agent.rules if each.rule == "no defence"]

    assert "for want of a read that shows each effect of the write. " in reason
    assert "under `remedies`" in reason
