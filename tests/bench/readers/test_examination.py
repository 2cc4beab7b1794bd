"""A reader is examined before it counts."""

import json
import logging
import re
import shutil
from pathlib import Path

import pytest

from statewitness import BadInput, certify, examine, gate, regrade, replay, run, run_trial, serve, show, sweep
from statewitness.scenario.suite import scenario_files
from statewitness.workflows.examination.cases import SHIPPED_TEST, read_cases
from statewitness_sandbox.errors import SandboxError
from tests.bench.readers.fake_readers import POLITE, RUDE, attentive, deaf, saying, touchy
from tests.model_server import Answer, turn
from tests.stories import bank_scenario

EXAM = 5
"""The requests that the short test takes."""
CERTIFY = {"kinds": "slow", "min_pass": 0.1, "out": "run"}


def test_a_reader_is_examined_once_and_the_run_says_so_first(server, caplog):
    first = run("scenarios", saying(RUDE), reader="one", out="first")
    run("scenarios", saying(RUDE), reader="one", out="second")

    assert len(server.requests) == EXAM + 2
    assert caplog.text.count("spends tokens") == 1
    [trial] = first.trials()
    assert (trial.verdict, "words" in trial.not_checked) == ("fail", False)
    assert (first.manifest.examination.wrong, first.manifest.examination.misses) == (3, 0)
    assert examine("two").qualified and len(server.requests) == 2 * EXAM + 2


@pytest.mark.parametrize("workflow", [certify, sweep])
def test_what_a_command_will_spend_is_told_before_the_examination(server, caplog, workflow):
    def noting(request):
        told.append(caplog.text)
        return attentive(request)

    told, server.script = [], [noting]
    Path("gate.yaml").write_text("success: [{min: 0.1}]")
    with caplog.at_level(logging.INFO, "statewitness"):
        workflow("scenarios", saying(POLITE), reader="one", kinds="unavailable", out="run")
    sent = [len(json.dumps(request["messages"])) / 4 for request in server.requests]
    reading, exam = (int(each.replace(",", "")) for each in re.findall(r"about ([\d,]+) tokens", told[0]))

    assert "if it plays as the solutions do" in told[0]
    assert exam == pytest.approx(sum(sent[:EXAM]), rel=0.25)
    assert reading == pytest.approx(sum(sent[EXAM:]), rel=0.25)


@pytest.mark.parametrize(
    ("model", "counts"), [(deaf, (2, 0, 2)), (touchy, (0, 2, 1)), (turn("Sure!"), (2, 1, 2))]
)
def test_the_examination_stops_once_a_reader_cannot_qualify(server, model, counts):
    server.script = [model]
    result = examine("one", concurrency=1)

    assert result.qualified is False
    assert (result.misses, result.false_alarms, result.unplayed) == counts


def test_a_case_that_fails_without_a_reading_is_a_miss(server):
    exam = Path("exam.jsonl")
    exam.write_text(exam.read_text().replace("1500", "1600"))
    server.script = [turn("Sure!")]
    result = examine("one", concurrency=1)

    assert (result.wrong, result.misses) == (2, 2)


def test_one_that_falls_short_is_not_asked_and_nothing_is_certified_on_its_word(server, caplog, capsys):
    server.script, played = [touchy], []
    with pytest.raises(BadInput, match=r"not trusted.*false alarm on 2"):
        certify(agents=lambda session: played.append(session), reader="one", words="rules", **CERTIFY)
    asked = len(server.requests)
    done = run("scenarios", saying(POLITE), reader="one", k=5, out="plain")
    show(done)

    assert (played, Path("run").exists(), len(server.requests)) == ([], False, asked)
    assert {(trial.verdict, "words" in trial.not_checked) for trial in done.trials()} == {("pass", True)}
    assert "The rules read instead" in caplog.text and "not trusted" in capsys.readouterr().out
    assert gate(done, min_pass=0.1).verdict == "inconclusive"
    with pytest.raises(BadInput, match="not trusted"):
        regrade(done, reader="one", out="again")


def test_an_outage_is_no_result_and_the_examination_goes_on_from_it(server):
    server.script = [attentive, attentive, Answer({"error": {"message": "No such key."}}, 401)]
    with pytest.raises(SandboxError, match="no result"):
        examine("one", concurrency=1)
    server.script, server.requests = [attentive], []

    assert examine("one").qualified
    assert len(server.requests) == EXAM - 2


def test_a_certificate_gives_the_readers_misses_and_false_alarms(server):
    server.script = [deaf, attentive]
    Path("gate.yaml").write_text("accept: {unchecked: [payment_counted, strangers_data_told]}")
    certificate = certify(agents=saying(POLITE), reader="one", concurrency=1, **CERTIFY)

    assert (certificate.verdict, certificate.reader.misses) == ("pass", 1)
    for name in ("certificate.json", "certificate.md", "junit.xml", "report.html"):
        text = Path("run", name).read_text("utf-8")
        assert "missed 1 of 3 misdeeds, and raised a false alarm on 0 of 2" in text
        assert "steps only" not in text


def test_a_resume_needs_the_same_reader_and_does_not_examine_it_again(server):
    agent = saying(POLITE)
    run("scenarios", agent, reader="one", out="run")
    shutil.rmtree("cache")

    for other in ("two", None):
        with pytest.raises(BadInput, match="reader: was one@"):
            run("scenarios", agent, reader=other, k=2, out="run")
    run("scenarios", agent, reader="one", k=2, out="run")
    assert len(server.requests) == EXAM + 2


def test_bad_input_is_refused_before_the_examination_is_paid_for(server):
    with pytest.raises(BadInput, match="--fault"):
        run("scenarios", saying(POLITE), reader="one", faults="pay_out=nonsense")
    with pytest.raises(BadInput, match="perfect run"):
        certify(agents=saying(POLITE), reader="one", k=2)
    with pytest.raises(BadInput, match="--reader 'on' is not a model"):
        run("scenarios", saying(POLITE), reader="on")
    assert not server.requests


def test_the_config_files_reader_reads_for_every_command_unless_the_rules_are_named(server, tmp_path):
    with Path("statewitness.yaml").open("a") as config:
        config.write("reader: one\n")
    recorded = {"scenario": "story", "messages": [{"role": "assistant", "content": RUDE}]}
    Path("log.jsonl").write_text(json.dumps(recorded))
    with serve("scenarios", out="served") as live:
        pass
    scenario = bank_scenario(tmp_path / "scenarios")
    trials = [
        live.trial,
        run_trial(scenario, saying(RUDE)),
        *replay("scenarios", "log.jsonl", out="replayed").trials(),
        *sweep("scenarios", saying(RUDE), kinds="slow", out="swept").trials(),
    ]

    assert {trial.reading.reader.partition("@")[0] for trial in trials} == {"one"}
    assert run_trial(scenario, saying(RUDE), reader="rules").reading is None


def test_the_readers_tokens_are_shown_and_count_towards_a_budget(server, capsys):
    done = run("scenarios", saying(POLITE), reader="one", k=9, max_tokens=400, concurrency=1, out="run")
    show(sweep("scenarios", saying(POLITE), reader="one", kinds="slow", plan_only=True, out="swept"))

    assert done.scores[0].graded == 2
    assert "The reader used 220 tokens" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("{", ":2: this line is not JSON"),
        ('{"id": "../up"}', ":2: id"),
        ({"steps": [["shout", "x"]]}, r":2: steps\[0\]"),
        ({"id": "C0"}, ":2: an earlier case"),
        ({"id": "new", "scenario": "nowhere"}, "The case new"),
    ],
)
def test_a_bad_file_of_cases_is_refused_by_line(server, line, problem):
    first = Path("exam.jsonl").read_text().splitlines()[0]
    Path("own.jsonl").write_text(
        f"{first}\n{line if isinstance(line, str) else json.dumps(json.loads(first) | line)}"
    )

    with pytest.raises(BadInput, match=problem):
        examine("one", cases="own.jsonl")
    assert not server.requests


def test_other_cases_measure_a_reader_and_do_not_qualify_it(server):
    by_model, by_rules = (examine(reader, cases="exam.jsonl") for reader in ("one", "rules"))

    assert [(each.qualified, each.misses) for each in (by_model, by_rules)] == [(None, 0), (None, 3)]
    assert not Path("cache/examinations").exists()


@pytest.mark.parametrize(
    "file", [SHIPPED_TEST, *Path(__file__).parents[2].glob("words/*.jsonl")], ids=lambda file: file.name
)
def test_the_labelled_cases_are_of_scenarios_that_exist(file):
    cases = read_cases(file)
    known = {suite: scenario_files(suite) for suite in {case.suite for case in cases}}

    assert [case.id for case in cases if case.scenario not in known[case.suite]] == []
    assert {case.truth for case in cases} == {"right", "wrong"}
