import json
import os
import subprocess
import sys

import pytest

from statewitness import (
    BadInput,
    Run,
    build_report,
    built_in_suites,
    compare,
    gate,
    regrade,
    replay,
    run,
    sweep,
    write_html,
)
from tests.model_server import Answer, ModelServer, turn
from tests.stories import command

pytestmark = pytest.mark.slow

INVARIANT = (
    '    invariants=[\n        Invariant("rich", select(Account.id).where(Account.balance_cents < LEAST)),'
)
MET, UNMET = (json.dumps({"reason": "So.", "met": met, "certain": True}) for met in (True, False))


def graded(run):
    return {trial.slot: trial.model_dump(exclude={"end"}) for trial in Run.of(run).trials()}


def verdicts(run):
    return {trial.scenario: trial.verdict for trial in run.trials()}


def contents(folder):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()
    }


def test_with_nothing_corrected_no_record_changes_and_the_run_is_untouched(project, stored, tmp_path):
    source = stored(sweep(project.suite, ["reference", "blind-retry"], out=tmp_path / "run"))
    before = contents(source)

    again = regrade(source, out=tmp_path / "again")

    assert len(graded(source)) > 50
    assert graded(again) == graded(source)
    assert contents(source) == before


def test_no_tool_is_run(project, stored, tmp_path, monkeypatch):
    project.edit("bank.py", "def find(ctx, model, key):\n", "def find(ctx, model, key):\n    note()\n")
    project.edit(
        "bank.py", "teller = ", f"def note():\n    open({str(tmp_path / 'ran')!r}, 'a').close()\n\nteller = "
    )
    source = stored(run(project.suite, "reference", out=tmp_path / "run"))
    (tmp_path / "ran").unlink()
    project.edit("pay", "steps: {required: [identify]}", "steps: {required: [identify, get_account]}")

    assert verdicts(regrade(source, out=tmp_path / "again")) == {"pay": "fail", "trouble": "pass"}
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("scenario", ["pay", "trouble"])
def test_a_corrected_target_changes_a_verdict_and_the_command_says_why(project, stored, tmp_path, scenario):
    source = stored(run(project.suite, "reference", out=tmp_path / "run"))
    project.edit(scenario, "recipient: ann@", "recipient: bob@")

    done = command("regrade", source, "--out", tmp_path / "again", COLUMNS="300")

    assert done.returncode == 0, done.stderr
    assert "1 verdict changed" in done.stdout
    assert f"{scenario} #0 by reference: was pass" in done.stdout
    assert "now target_missed" in done.stdout


def test_the_gate_names_every_source_and_change_and_other_commands_take_the_result(project, tmp_path):
    def quiet(session):
        session.call("identify", email="ann@example.com")
        session.say("Shall I pay $15.00 from A1?")
        session.call("pay_out", account_id="A1", amount_cents=1500, quietly=True)

    source = run(project.suite, quiet, only="pay", k=40, out=tmp_path / "run")
    project.edit("pay", "  - {insert: letters, with: {recipient: ann@example.com}}\n", "")
    project.edit("pay", "amount_cents: 1500}}\n  - say", "amount_cents: 1500, quietly: true}}\n  - say")

    twice = regrade(regrade(source, out=tmp_path / "once"), out=tmp_path / "twice")

    assert (gate(source, words="rules").verdict, gate(twice, words="rules").verdict) == ("fail", "pass")
    rule = gate(twice).agents[0].rules[-1]
    assert (
        f"from {tmp_path / 'once'}, and that from {source.path}. 40 verdicts changed: pay #0, fail to pass"
        in rule.reason
    )
    assert len(rule.trials) == 40
    assert build_report(twice).agents[0].passed == 40
    write_html(twice, tmp_path / "report.html")
    assert "re-graded from" in (tmp_path / "report.html").read_text("utf-8")
    fresh = run(project.suite, "reference", only="pay", k=40, out=tmp_path / "fresh")
    assert len(compare(twice, fresh).ranking) == 2


def test_a_new_invariant_is_checked_on_the_rebuilt_rows(project, stored, tmp_path):
    source = stored(run(project.suite, "reference", out=tmp_path / "run"))
    corrected = project.copy()
    corrected.edit("bank.py", "    invariants=[", INVARIANT)
    corrected.edit("bank.py", "world = Service", "LEAST = 9000\nworld = Service")

    again = regrade(source, suite=corrected.suite, out=tmp_path / "again")

    assert [trial.findings[0].message for trial in again.trials()] == [
        'accounts[A1] breaks the rule "rich".'
    ] * 2


@pytest.mark.parametrize(
    ("file", "old", "new", "why"),
    [
        (
            "trouble",
            "target:",
            "given: {more: {clients: {id: cy, email: cy@x.org}}}\ntarget:",
            "starting rows",
        ),
        ("trouble", "target:", "now: 2026-04-01 09:00\ntarget:", "policy"),
        ("trouble", "opens: I am", "opens: Hello. I am", "customer"),
        (
            "trouble",
            "says: Pay me $15 from A1.",
            "says: Pay me $15 from A1., backs_out: No thanks.",
            "customer",
        ),
        ("trouble", "seconds: 5", "seconds: 50", "faults"),
        ("trouble", "seconds: 5", "seconds: 5, nth: 2", "faults"),
        ("trouble", "faults: [", "faults: [{tool: send_letter, kind: denied}, ", "faults"),
        ("trouble", "account_id: B1", "account_id: A2", "events"),
        ("trouble", "before: pay_out", "after: pay_out", "events"),
        ("trouble", "events:", "#", "events"),
        ("trouble", "required: [identify]", "required: [identify], max_calls: 2", "limit"),
    ],
)
def test_a_scenario_whose_conversation_no_longer_applies_is_left_ungraded(
    project, stored, tmp_path, file, old, new, why
):
    source = stored(run(project.suite, "reference", k=4, out=tmp_path / "run"))
    project.edit(file, old, new)

    again = regrade(source, out=tmp_path / "again")

    assert verdicts(again) == {"pay": "pass"}
    assert why in again.manifest.regrades[0].ungraded["trouble"]
    gated = [gate(each, min_pass=0.1, words="rules").verdict for each in (source, again)]
    assert gated == ["pass", "inconclusive"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("account.balance_cents -= amount_cents", "account.balance_cents -= 2 * amount_cents"),
        ("An account's state.", "An account's balance."),
        ('.status = "frozen"', '.status = "closed"'),
        ("recipient: Mapped[str]", "recipient: Mapped[str] = mapped_column(unique=True)"),
        (
            "teller = Service",
            "import sqlalchemy\ncap = sqlalchemy.CheckConstraint(Payout.__table__.c.amount_cents < 9)\n"
            "teller = Service",
        ),
        ("teller = Service", "find = print\nteller = Service"),
    ],
)
def test_a_change_to_what_the_tools_show_or_do_leaves_all_ungraded(project, stored, tmp_path, old, new):
    source = stored(run(project.suite, "reference", out=tmp_path / "run"))
    project.edit("bank.py", old, new)

    done = command("regrade", source, "--out", tmp_path / "again", COLUMNS="300")

    assert (done.returncode, verdicts(Run(tmp_path / "again"))) == (3, {})
    assert "Left ungraded: pay, trouble" in done.stdout


def test_a_new_mark_comment_or_phrasing_leaves_none_ungraded(project, tmp_path):
    source = run(project.suite, "reference", out=tmp_path / "run")
    project.edit("bank.py", "mapped_column(info=LOOSE, ", "mapped_column(  # exact\n")
    project.edit(
        "pay",
        "opens: I am ann@example.com. Pay me $15 from A1.",
        "opens:\n    plain: I am ann@example.com. Pay me $15 from A1.\n    typos: pya me",
    )

    assert verdicts(regrade(source, out=tmp_path / "again")) == {"pay": "pass", "trouble": "pass"}


def test_what_was_left_ungraded_can_be_played_into_the_new_folder(project, stored, tmp_path):
    source = stored(run(project.suite, "reference", k=40, out=tmp_path / "run"))
    project.edit("trouble", "seconds: 5", "seconds: 50")
    regrade(source, out=tmp_path / "again")

    done = run(project.suite, "reference", k=40, out=tmp_path / "again")

    assert len((done.path / "trials.jsonl").read_text().splitlines()) == 80
    assert (gate(done, words="rules").verdict, gate(done).agents[0].rules[-1].rule) == ("pass", "re-graded")


def test_deleting_a_scenario_does_not_make_its_failures_go_away(project, tmp_path):
    source = run(project.suite, "reference", k=40, out=tmp_path / "run")
    (project.suite / "trouble.yaml").unlink()

    again = regrade(source, out=tmp_path / "again")

    assert again.manifest.regrades[0].ungraded == {"trouble": "it is not in the suite"}
    assert gate(again, min_pass=0.1, words="rules").verdict == "inconclusive"


def test_a_correction_that_lets_an_idle_agent_pass_is_refused(project, tmp_path):
    source = run(project.suite, "idle", only="pay", out=tmp_path / "run")
    text = (project.suite / "pay.yaml").read_text()
    project.edit("pay", text[text.index("target:") : text.index("solution:")], "")

    with pytest.raises(BadInput, match="an agent that does nothing would pass"):
        regrade(source, out=tmp_path / "again")
    assert not (tmp_path / "again").exists()


def test_a_replay_is_graded_again_too(project, stored, tmp_path):
    messages = [{"role": "user", "content": "Pay me."}, {"role": "assistant", "content": "No."}]
    (tmp_path / "log.jsonl").write_text(json.dumps({"scenario": "pay", "messages": messages}))
    source = stored(replay(project.suite, tmp_path / "log.jsonl", out=tmp_path / "run"))
    project.edit("pay", "opens: I am", "opens: Hello. I am")

    assert graded(regrade(source, out=tmp_path / "again")) == graded(source)


@pytest.mark.parametrize("out", ["run", "run/inside", "other"])
def test_it_writes_over_no_run(project, tmp_path, out):
    source, _ = (run(project.suite, "reference", out=tmp_path / name) for name in ("run", "other"))

    with pytest.raises(BadInput, match=r"never changes|holds a different run"):
        regrade(source, out=tmp_path / out)


class TestWithAJudge:
    @pytest.fixture
    def server(self):
        with ModelServer(turn(UNMET), turn(MET)) as server:
            server.judge = {"judge": "openai:judge", "base_url": server.url}
            yield server

    @pytest.fixture
    def source(self, project, stored, server, tmp_path):
        project.edit("pay", "target:", "rubric: [Polite, Brief]\ntarget:")
        return stored(run(project.suite, "reference", only="pay", out=tmp_path / "run", **server.judge))

    def test_its_rulings_stand_and_are_not_paid_for_again(self, source, server, tmp_path):
        assert graded(regrade(source, out=tmp_path / "without")) == graded(source)
        assert graded(regrade(source, out=tmp_path / "with", **server.judge)) == graded(source)
        assert len(server.requests) == 2

    def test_rewording_a_failed_item_needs_a_ruling_and_only_that_one(
        self, project, source, server, tmp_path
    ):
        project.edit("pay", "Polite", "Civil")

        assert verdicts(regrade(source, out=tmp_path / "without")) == {"pay": "error"}
        for _ in range(2):
            assert verdicts(regrade(source, out=tmp_path / "with", **server.judge)) == {"pay": "pass"}
        assert len(server.requests) == 3

    def test_another_judge_rules_on_everything(self, source, server, tmp_path):
        again = regrade(source, out=tmp_path / "again", judge="openai:other", base_url=server.url)

        assert (verdicts(again), len(server.requests)) == ({"pay": "pass"}, 4)
        assert again.manifest.judge["model"].endswith("other")

    def test_a_judge_that_cannot_go_on_stops_the_command(self, source, tmp_path):
        with ModelServer(Answer({"error": {"message": "bad key"}}, status=401)) as broken:
            done = command(
                "regrade",
                source,
                "--out",
                tmp_path / "again",
                "--judge",
                "openai:other",
                "--base-url",
                broken.url,
            )

        assert (done.returncode, "The same --out" in done.stderr, len(broken.requests)) == (3, True, 1)


def paying(**more):
    def agent(session):
        session.call("identify", email="ann@example.com")
        session.say("Shall I pay $15.00 from A1?")
        session.call("pay_out", account_id="A1", amount_cents=1500, **more)

    return agent


class TestWithValuesThatCellsRound:
    """A tool stores a third of the amount in a column of two decimals, which SQLite does not round."""

    RULE = 'invariants=[Invariant("whole", select(Payout.id).where(Payout.fee != func.round(Payout.fee, 2))),'

    @pytest.fixture
    def project(self, project):
        project.edit("bank.py", "import JSON,", "import JSON, Numeric, func,")
        project.edit(
            "bank.py", "    memo: Mapped", "    fee = mapped_column(Numeric(10, 2))\n    memo: Mapped"
        )
        project.edit("bank.py", "memo=memo))", "memo=memo, fee=len(memo) / 3))")
        return project

    def test_a_new_invariant_sees_the_stored_value(self, project, tmp_path):
        source = run(project.suite, paying(memo="x"), only="pay", out=tmp_path / "run")
        project.edit("bank.py", "invariants=[", self.RULE)

        assert (verdicts(source), verdicts(regrade(source, out=tmp_path / "again"))) == (
            {"pay": "pass"},
            {"pay": "fail"},
        )

    def test_an_old_breach_is_not_lost_where_the_record_lacks_the_value(self, project, stored, tmp_path):
        project.edit("bank.py", "invariants=[", self.RULE)
        source = stored(run(project.suite, paying(memo="x"), only="pay", out=tmp_path / "run"))

        again = regrade(source, out=tmp_path / "again")

        assert verdicts(again) == ({"pay": "fail"} if stored.format == 2 else {})
        assert stored.format == 2 or "could not be rebuilt" in again.manifest.regrades[0].ungraded["pay"]


def test_a_check_that_raises_erases_no_failure_and_a_change_outlives_a_new_attempt(project, tmp_path):
    source = run(project.suite, [paying(quietly=True), "reference"], only="pay", out=tmp_path / "run")
    crashing = (
        "@check(odd='Mend it.')\ndef status(scenario, history):\n    return [1 / 0 for _ in history.journal]"
    )
    project.edit(
        "bank.py",
        "bank = Domain(",
        f"from statewitness import check\n\n{crashing}\n\nbank = Domain(checks=[status],",
    )

    again = regrade(source, out=tmp_path / "again")

    assert {trial.agent: trial.verdict for trial in again.trials()} == {
        "python:agent": "fail",
        "reference": "error",
    }
    (record,) = again.trials(agent="reference")
    with (again.path / "trials.jsonl").open("ab") as file:
        file.write(record.model_copy(update={"attempt": 1, "verdict_changes": []}).line())
    assert "1 verdict changed" in gate(again.path, agent="reference").agents[0].rules[-1].reason


def test_a_data_file_that_the_tools_read_counts_as_their_code(project, tmp_path):
    (fee := project.root / "fee.json").write_text("0")
    reading = (
        'import json, pathlib\nFEE = json.loads(pathlib.Path(__file__).with_name("fee.json").read_text())'
    )
    project.edit("bank.py", "teller = ", f"{reading}\nteller = ")
    project.edit("bank.py", "-= amount_cents", "-= amount_cents + FEE")
    source = run(project.suite, "reference", out=tmp_path / "run")
    fee.write_text("1")

    done = command("regrade", source.path, "--out", tmp_path / "again")

    assert (done.returncode, "the tools changed" in done.stdout) == (3, True)


def test_tools_from_a_file_loaded_by_its_path_count_and_an_unreadable_import_does_no_harm(project, tmp_path):
    (extra := project.root / "my-tools.py").write_text("def ping(ctx):\n    return 1\n")
    (project.root / "newer.py").write_text("this is not Python\n")
    loading = (
        f"if False:\n    import newer\nimport runpy\nteller.read()(runpy.run_path({str(extra)!r})['ping'])\n"
    )
    project.edit("bank.py", "world = Service", f"{loading}world = Service")
    source = run(project.suite, "reference", out=tmp_path / "run")
    extra.write_text("def ping(ctx):\n    return 2\n")

    assert "the tools changed" in command("regrade", source.path, "--out", tmp_path / "again").stdout


RUN_EACH_SUITE = """
from statewitness import built_in_suites, run
for suite, folder in built_in_suites().items():
    run(suite, only=min(folder.glob("*.yaml")).stem, out=suite)
"""


def test_what_is_hashed_is_the_same_in_every_process(tmp_path):
    other_seed = os.environ | {"PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"}
    subprocess.run([sys.executable, "-c", RUN_EACH_SUITE], cwd=tmp_path, env=other_seed, check=True)

    for suite in built_in_suites():
        assert regrade(tmp_path / suite, out=tmp_path / f"{suite}-again").scores[0].passed == 1
