"""Many trials at once against a model that takes 1 s a turn: what the harness adds to the model's time."""

from tests.bench.models.turns import RIGHT
from tests.model_server import call, turn
from tests.perf.loopback import model_server
from tests.perf.setting import say
from tests.stories import write_scenario

LOOK = turn(None, call("get_account", '{"account_id": "A1"}'))
TURNS = (RIGHT[0], LOOK, RIGHT[1], LOOK, RIGHT[2])


def reply(request):
    return TURNS[sum(message["role"] == "tool" for message in request["messages"])]


def slow(setting):
    trials, suite = setting.scaled(500), write_scenario(setting.folder / "suite")
    with model_server(reply, seconds=1) as url:
        score, cost = setting.play(suite, "openai:slow", base_url=url, k=trials, concurrency=trials)
    assert score.passed == trials, score.causes
    assert score.usage.requests == trials * len(TURNS)
    say(
        f"{trials} trials at once, of {len(TURNS)} turns: {cost.wall:.2f} s, with {cost.cpu:.2f} s of CPU: "
        f"{cost.wall / len(TURNS) - 1:.0%} over model time (goal at most 20%)"
    )
