"""Many trials at once against a model that takes 1 s a turn: what the harness adds to the model's time."""

import json
import time
from functools import partial

from tests.bench.models.turns import RIGHT
from tests.model_server import call, turn
from tests.perf.loopback import model_server
from tests.perf.retail import retail
from tests.perf.setting import say
from tests.stories import write_scenario

LOOK = turn(None, call("get_account", '{"account_id": "A1"}'))
BANK_TURNS = (RIGHT[0], LOOK, RIGHT[1], LOOK, RIGHT[2])


def reply(turns, request):
    return turns[sum(message["role"] == "tool" for message in request["messages"])]


def measure(setting, what, suite, turns):
    trials = setting.scaled(200)
    with model_server(partial(reply, turns), seconds=1) as url:
        started = time.perf_counter()
        score, cost = setting.play(suite, "openai:slow", base_url=url, k=trials, concurrency=trials)
        whole = time.perf_counter() - started
    assert score.passed == trials, score.causes
    assert score.usage.requests == trials * len(turns)
    say(
        f"{what}, {trials} trials at once, of {len(turns)} turns: {cost.wall:.2f} s, "
        f"{cost.wall / len(turns) - 1:.0%} over model time. "
        f"Getting ready took {whole - cost.wall:.1f} s more."
    )


def gold(task):
    return task["evaluation_criteria"]["actions"]


def with_calls(count, tasks):
    """The first task of that many gold calls that has no fact to tell."""
    silent = (task for task in tasks if not task["evaluation_criteria"].get("communicate_info"))
    return [next(task for task in silent if len(gold(task)) == count)]


def slow(setting):
    measure(setting, "A user's domain", write_scenario(setting.folder / "suite"), BANK_TURNS)
    for count in (5, 10, 13) if setting.checkout else ():
        data = retail(setting, partial(with_calls, count))
        calls = [turn(None, call(each["name"], json.dumps(each["arguments"]))) for each in gold(*data.tasks)]
        measure(setting, "A retail task", data.suite, [*calls, turn("That is done.")])
