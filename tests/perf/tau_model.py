"""A τ retail trial in which a loopback model, answering at once, plays both the agent and the customer."""

import json
from functools import partial
from pathlib import Path

from tests.model_server import call, turn
from tests.perf.loopback import model_server
from tests.perf.retail import retail, spread
from tests.perf.setting import compare

DONE = "That is done."


def parts(task):
    brief = task["user_scenario"]["instructions"]
    return [" ".join(brief[key].split()) for key in ("known_info", "reason_for_call")]


def reply(tasks, request):
    """The customer states the request, the agent makes the gold calls one a turn, and the customer leaves."""
    messages = request["messages"]
    text = " ".join(" ".join(message.get("content") or "" for message in messages).split())
    task = next((task for task in tasks if all(part in text for part in parts(task))), None)
    if not task:  # our model customer opens with a greeting, which costs us one request more
        return turn("How can I help?")
    if request["model"] == "customer":
        return turn("###STOP###" if DONE in text else " ".join(parts(task)))
    made = sum(message["role"] == "tool" for message in messages)
    for action in task["evaluation_criteria"]["actions"][made:]:
        return turn(None, call(action["name"], json.dumps(action["arguments"]), f"call_{made}"))
    return turn(DONE)


def choose(count, tasks):
    """Not those that τ²-bench gives to a judge, nor two that the model could not tell apart."""
    unjudged = [task for task in tasks if not task["evaluation_criteria"].get("nl_assertions")]
    reasons = [parts(task)[1] for task in tasks]
    return spread(count)([task for task in unjudged if sum(parts(task)[1] in r for r in reasons) == 1])


def theirs(setting, data, url):
    """The CPU time that a second trial of each task adds, which leaves start-up out."""

    def cpu(k):
        words = f"run --domain retail --num-trials {k} --max-concurrency 1 --save-to k{k} --log-level ERROR"
        models = ("--agent-llm", "openai/agent", "--user-llm", "openai/customer", "--max-retries", 0)
        server = {"OPENAI_BASE_URL": url, "OPENAI_API_BASE": url, "OPENAI_API_KEY": "none"}
        program = setting.tau2_python.with_name("tau2")
        ran = setting.command(program, *words.split(), *models, **server, **data.environment)
        results = Path(data.environment["TAU2_DATA_DIR"], f"simulations/k{k}/results.json")
        trials = json.loads(results.read_bytes())["simulations"]
        rewards = [(trial["reward_info"] or {}).get("reward") for trial in trials]
        assert rewards == [1] * k * len(data.tasks), [trial["info"] for trial in trials]
        return ran.cost.cpu

    once = cpu(1)
    return (cpu(2) - once) / len(data.tasks)


def model(setting):
    data = retail(setting, partial(choose, setting.scaled(16)))
    with model_server(partial(reply, data.tasks)) as url:
        options = {"customer": "openai:customer", "base_url": url, "concurrency": 1, "workers": 1}
        score, cost = setting.play(data.suite, "openai:agent", k=20, **options)
        turns = sum(len(task["evaluation_criteria"]["actions"]) + 2 for task in data.tasks)
        assert score.usage.requests == 20 * turns, score.causes
        their = setting.tau2_python and theirs(setting, data, url)
    what = f"A trial of {len(data.tasks)} tasks, {turns / len(data.tasks) + 2:.1f} requests, CPU"
    compare(what, cost.cpu / score.planned, "tau2 run", their, 15)
