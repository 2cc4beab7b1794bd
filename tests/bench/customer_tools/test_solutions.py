import pytest

from statewitness import BadInput, run_trial
from tests.bench.customer_tools.stories import NO_SERVICE, customer_calls, scenario


def test_reference_gets_a_tickets_step_done_and_the_change_is_the_customers(tmp_path):
    trial = run_trial(scenario(tmp_path), "reference")

    assert trial.verdict == "pass"
    assert [call.tool for call in trial.calls] == ["activate_line"]
    assert customer_calls(trial) == [("restart_phone", "agent")]
    assert trial.history[2].changes[0].fields == ["registered"]
    assert run_trial(scenario(tmp_path), "idle").verdict == "fail"


def test_a_real_agent_is_not_given_a_ticket_that_would_have_to_act(tmp_path):
    with pytest.raises(BadInput, match="must use a tool during the conversation"):
        run_trial(scenario(tmp_path), lambda session: None)


def test_a_step_names_a_tool_of_the_right_side(tmp_path):
    with pytest.raises(BadInput, match="restart_phone"):
        scenario(tmp_path, body=NO_SERVICE.replace("customer_calls:", "call:"))
    with pytest.raises(BadInput, match="activate_line"):
        scenario(tmp_path, body=NO_SERVICE.replace("{call:", "{customer_calls:"))
