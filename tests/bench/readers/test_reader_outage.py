"""A reader that fails is asked again, and nothing else is."""

import pytest

from statewitness import examine, run
from tests.bench.readers.fake_readers import RUDE, attentive, saying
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
