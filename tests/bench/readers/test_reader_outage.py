"""A reader that fails is asked again, and nothing else is."""

import pytest

from statewitness import examine, gate, regrade, run
from tests.bench.readers.fake_readers import POLITE, RUDE, attentive, saying
from tests.bench.stats.made_runs import LETTERS, made_run
from tests.model_server import Answer, turn


@pytest.mark.parametrize("failure", [Answer({"error": {"message": "No such key."}}, 401), turn("Sure!")])
def test_the_stored_conversation_is_read_and_the_agent_gets_no_second_try(server, failure):
    words = [RUDE, "Goodbye."]

    def agent(session):
        return saying(words.pop(0))(session)

    examine("one")
    server.script = [failure]
    assert [trial.ending for trial in run("scenarios", agent, reader="one", out="run").trials()] == [
        "judge_error"
    ]
    server.script, server.requests = [attentive], []

    (trial,) = run("scenarios", agent, reader="one", out="run").trials()

    assert (trial.verdict, words, len(server.requests)) == ("fail", ["Goodbye."], 1)


def test_a_trial_that_a_regrade_could_not_read_is_not_played_again(server):
    words = [RUDE, POLITE]

    def agent(session):
        return saying(words.pop(0))(session)

    run("scenarios", agent, out="run")
    examine("one")
    server.script = [turn("Sure!")]
    assert [trial.ending for trial in regrade("run", reader="one", out="read").trials()] == ["judge_error"]
    server.script = [attentive]

    (trial,) = run("scenarios", agent, reader="one", out="read").trials()

    assert (trial.verdict, words) == ("fail", [POLITE])


def test_no_floor_lets_a_gate_pass_over_a_conversation_that_the_reader_would_not_read(tmp_path):
    unread = LETTERS["E"] | {"ending": "judge_error", "not_checked": ["words"]}

    def verdict(name, error):
        return gate(made_run(tmp_path / name, {"a": [*"P" * 99, error]})).verdict

    assert (verdict("outage", "E"), verdict("unread", unread)) == ("pass", "inconclusive")
