"""A whole τ retail trial on one core: a fresh database, the gold calls, all checks and a durable record."""

import json

from tests.perf.retail import GOLD, retail, spread
from tests.perf.setting import PEERS, Cost, compare, say


def ours(setting, data, k):
    score, cost = setting.play(data.suite, GOLD, k=k, concurrency=1, workers=1)
    assert score.passed == score.planned, score.causes
    return Cost(*(seconds / score.planned for seconds in cost))


def theirs(setting, data):
    if not setting.tau2_python:
        return Cost(None, None)
    output = setting.command(setting.tau2_python, PEERS / "tau2_trials.py", **data.environment).output
    return Cost(*json.loads(output.splitlines()[-1]))


def trial(setting):
    data = retail(setting, spread(setting.scaled(114)))
    our, their = ours(setting, data, k=20), theirs(setting, data)
    compare(f"A trial of {len(data.tasks)} tasks, CPU", our.cpu, "τ²-bench", their.cpu, 40)
    compare("The same, wall time", our.wall, "τ²-bench", their.wall, 40)


def rows(setting):
    small, large = (retail(setting, spread(setting.scaled(6)), times) for times in (1, 10))
    before, after = (ours(setting, data, k=200).cpu for data in (small, large))
    say(
        f"A trial of {len(large.tasks)} tasks, CPU: {before * 1000:.2f} ms, and {after * 1000:.2f} ms with "
        f"ten times the rows: {after / before:.2f}× our own (goal at most 2×)"
    )
    if their := theirs(setting, large).cpu:
        say(f"τ²-bench with ten times the rows: {their * 1000:,.0f} ms: {their / after:,.0f}×")
