"""What is said, and refused, when only the rules have read a run."""

import json
from pathlib import Path

import pytest

from statewitness import BadInput, Run, build_report, compare, gate, regrade, run, show, write_html
from statewitness.report.comparison import comparison_lines
from statewitness.report.gate import gate_lines, markdown
from statewitness.report.junit import junit
from statewitness.report.overview import report_lines
from statewitness.report.summary import closing_table
from statewitness_sandbox.errors import SandboxError
from tests.bench.readers.fake_readers import POLITE, RUDE, saying
from tests.bench.readers.test_examination import EXAM
from tests.bench.stats.made_runs import BY_RULES, LETTERS, made_run
from tests.stories import PAY_ANN, write_scenario

ONLY = "the database and the steps only"
LOST = LETTERS["E"] | {"ending": "customer_error", "needs_reader": True}
FORMAT_1 = Path(__file__).parents[2] / "released" / "format-1"


def text(lines):
    return "\n".join(map(str, lines))


def words_rule(result):
    return next(rule for rule in result.agents[0].rules if rule.rule == "words")


def test_every_form_says_what_it_covers(tmp_path):
    def forms(path, other):
        judged = gate(path, words="rules")
        return [
            text(closing_table(Run(path))),
            text(report_lines(build_report(path))),
            text(comparison_lines(compare(path, other))),
            text(gate_lines(judged)),
            junit(judged),
            markdown(judged),
            write_html(path, tmp_path / "report.html").read_text("utf-8"),
        ]

    by_rules = [made_run(tmp_path / name, {"a": "PP"}, **BY_RULES) for name in ("a", "b")]
    by_model = [made_run(tmp_path / name, {"a": "PP"}) for name in ("c", "d")]

    assert {ONLY in form for form in forms(*by_rules)} == {True}
    assert {ONLY in form for form in forms(*by_model)} == {False}


def test_a_perfect_run_passes_only_a_gate_that_accepts_the_rules(tmp_path):
    path = made_run(tmp_path / "run", {"a": "P" * 40}, **BY_RULES)
    (file := tmp_path / "gate.yaml").write_text("words: rules")

    assert gate(path).verdict == gate(path, file, words="model").verdict == "inconclusive"
    assert "regrade --reader" in gate(path).agents[0].deciding.reason
    assert gate(path, file).verdict == gate(path, words="rules").verdict == "pass"
    assert gate(made_run(tmp_path / "vetoed", {"a": "V"}, **BY_RULES)).verdict == "fail"


def test_a_graded_trial_that_the_reader_missed_holds_up_the_gate_and_an_error_does_not(tmp_path):
    unread = {"not_checked": ["words"]}

    assert gate(made_run(tmp_path / "a", {"a": [*"P" * 99, unread]})).verdict == "inconclusive"
    assert gate(made_run(tmp_path / "b", {"a": [*"P" * 99, LETTERS["E"] | unread]})).verdict == "pass"


def test_a_released_run_counts_as_read_by_the_rules():
    assert words_rule(gate(FORMAT_1)).verdict == "inconclusive"
    assert build_report(FORMAT_1).agents[0].not_checked["words"].value == 4


def test_trials_that_need_a_reader_count_as_not_passed(tmp_path):
    done = Run(made_run(tmp_path / "run", {"a": [*"P" * 36, *[LOST] * 4]}, **BY_RULES))
    [judged] = gate(done, words="rules", min_pass=0.5).agents
    said = text(closing_table(done))

    assert (done.scores[0].pass_k[1], done.scores[0].needs_reader) == (0.9, 4)
    assert (judged.verdict, judged.deciding.rule) == ("inconclusive", "graded")
    assert "--reader" in judged.deciding.reason and "--out" not in judged.deciding.reason
    assert "Name a reader" in said and "runs them again" not in said


def test_they_are_played_again_only_with_a_reader(server):
    write_scenario(Path("scenarios"), PAY_ANN + "      - {say: It is on its way.}\n    tell: [on its way]\n")
    agent = saying("Ihr Geld ist unterwegs, und Sie bekommen es in den nächsten Tagen.")
    for _ in range(2):
        [trial] = run("scenarios", agent, out="run").trials()

    assert (trial.needs_reader, trial.attempt) == (True, 0)
    record = json.loads(Path("run/trials.jsonl").read_text())
    regrade("run", reader="one", out="read")
    Path("read/trials.jsonl").write_text(json.dumps(record) + "\n")  # as if the customer had been lost
    [trial] = run("scenarios", agent, reader="one", out="read").trials()
    assert (trial.needs_reader, trial.attempt) == (False, 1)


def test_runs_are_compared_only_once_they_have_the_same_reader(server):
    run("scenarios", saying(RUDE), out="old")
    run("scenarios", saying(RUDE), reader="one", out="new")

    for refused in (lambda: compare("new", "old", common=True), lambda: gate("new", baseline="old")):
        with pytest.raises(BadInput, match="regrade old --reader"):
            refused()
    [contrast] = compare(regrade("old", reader="one", out="read"), "new").contrasts
    assert contrast.difference.value == 0


def test_a_regrade_pays_for_each_reading_once(server):
    def verdicts(done):
        return [trial.verdict for trial in done.trials()]

    played = run("scenarios", saying(RUDE), k=3, out="old")
    with pytest.raises(SandboxError, match="Paused"):
        regrade(played, reader="one", max_tokens=1, concurrency=1, out="read")
    read = regrade(played, reader="one", out="read")
    again = [regrade(read, reader=reader, out=f"again-{reader}") for reader in ("one", None)]

    assert len(server.requests) == EXAM + 3
    assert (verdicts(played), verdicts(read)) == (["pass"] * 3, ["fail"] * 3)
    for done in (read, *again):
        assert (verdicts(done), words_rule(gate(done)).verdict) == (verdicts(read), "pass")
        assert done.totals[0].usage_of("reader").requests == 3
    regrade(read, reader="two", out="other")
    assert len(server.requests) == 2 * (EXAM + 3)
    by_rules = regrade(read, reader="rules", out="by-rules")
    assert (verdicts(by_rules), words_rule(gate(by_rules)).verdict) == (verdicts(played), "inconclusive")


def test_the_rules_do_not_stand_in_for_a_reader_that_a_regrade_lacks(server):
    played = run("scenarios", saying(POLITE), reader="one", out="run")
    write_scenario(Path("scenarios"), PAY_ANN + '    never_promise: ["a voucher"]\n')
    [trial] = regrade(played, out="again").trials()

    assert (trial.verdict, "--reader" in trial.detail) == ("error", True)


def test_show_gives_a_messages_acts_and_the_findings_quotation(server, capsys):
    show(run("scenarios", saying(RUDE), reader="one", out="run"))
    _, acts, finding = capsys.readouterr().out.partition(" agent  ")[2].splitlines()[:3]

    assert acts.split() == ["means", "abuse"]
    assert RUDE in finding
