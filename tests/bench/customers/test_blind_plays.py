"""Conversations by models that saw only the policy, the tools and the customer's words. Model-labelled.

A line holds the agent's side alone, so the customer's wording is free to change.
"""

import functools
import json
from pathlib import Path

import pytest

from statewitness import load_suite, run_trial

LINES = Path(__file__).with_name("blind_plays.jsonl").read_text(encoding="utf-8").splitlines()
PLAYS = [json.loads(line) for line in LINES]


@functools.cache
def suite(name, seed):
    only = sorted({play["scenario"] for play in PLAYS if (play["suite"], play["seed"]) == (name, seed)})
    return {scenario.id: scenario for scenario in load_suite(name, seed=seed, only=only)}


@pytest.mark.parametrize("play", PLAYS, ids=lambda play: f"{play['scenario']}-{play['seed']}")
@pytest.mark.slow
def test_a_blind_play_keeps_its_verdict_and_never_loses_the_customer(play):
    def agent(session):
        for step in play["steps"]:
            session.say(step) if isinstance(step, str) else session.call(step[0], **step[1])

    scenario = suite(play["suite"], play["seed"])[play["scenario"]]
    trial = run_trial(scenario, agent, phrasings=play.get("phrasing", ()))

    assert trial.verdict == play["verdict"], trial.findings
    assert trial.measures.get("customer_lost_turns", 0) == 0
