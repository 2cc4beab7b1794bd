"""What a user waits for: the audit, listing, showing, large trials and async agents."""

import json
import time

import statewitness
from tests.model_server import ModelServer, turn
from tests.perf.setting import COMMAND, say
from tests.stories import write_scenario


def _say_cost(what, finished, goal=None):
    aim = f" (goal: {goal})" if goal else ""
    say(f"{what}: {finished.cost.wall:.1f} s, {finished.cost.cpu:.1f} s of CPU{aim}")


def audit(setting):
    def once():
        return setting.command(*COMMAND, "audit", "shop", STATEWITNESS_CACHE=str(setting.folder / "cache"))

    _say_cost("audit shop", once())
    _say_cost("Again, with nothing changed", once(), "3 s")


def listing(setting):
    setting.command(*COMMAND, "list")  # so that Python has compiled what it imports
    _say_cost("list", setting.command(*COMMAND, "list"), "1 s")
    _say_cost("list shop", setting.command(*COMMAND, "list", "shop"))


def repeated_run(out, trials):
    """A run folder of that many trials: one of each shop scenario by `careful`, copied."""
    statewitness.run("shop", "careful", out=out)
    records = [json.loads(line) for line in (out / "trials.jsonl").read_bytes().splitlines()]
    with (out / "trials.jsonl").open("w") as file:
        for number in range(trials):
            copy = records[number % len(records)] | {"trial": number // len(records)}
            file.write(json.dumps(copy, separators=(",", ":")) + "\n")
    return out


def commands(setting):
    """The other commands, on one trial of each shop scenario."""
    one, out, again = (setting.folder / name for name in ("one", "all", "again"))
    playing = ("run", "shop", "--agent", "careful", "--out")
    for what, words in {
        "run, one scenario": (*playing, one, "--only", "damaged-item"),
        "run": (*playing, out),
        "run, with nothing left to play": (*playing, out),
        "regrade": ("regrade", out, "--out", again),
        "report --html": ("report", out, "--html", setting.folder / "report.html"),
        "gate": ("gate", out),
        "compare": ("compare", out, again),
    }.items():
        _say_cost(what, setting.command(*COMMAND, *words, statuses=(0, 1, 3)))


def show(setting):
    trials = setting.scaled(50_000, 100)
    out = repeated_run(setting.new_folder(), trials)
    _say_cost(f"show, {trials:,} trials", setting.command(*COMMAND, "show", out), "3 s for 50,000")
    _say_cost("show, one scenario of them", setting.command(*COMMAND, "show", out, "damaged-item"))
    for name in ("gate", "report"):
        _say_cost(name, setting.command(*COMMAND, name, out, statuses=(0, 1, 3)))


def letters_scenario(folder, rows):
    """Its target is that many new rows, and its solution makes one write for each."""
    letters = [{"recipient": f"reader{n}@example.com", "body": "Hello."} for n in range(rows)]
    keys = {
        "customer": {"ticket": "Write to every reader."},
        "steps": {"max_calls": 2 * rows},
        "target": [{"insert": "letters", "with": {"recipient": each["recipient"]}} for each in letters],
        "solution": [{"call": "send_letter", "with": each} for each in letters],
    }
    return write_scenario(folder, "\n".join(f"{key}: {json.dumps(value)}" for key, value in keys.items()))


def pay_many_times(writes):
    def agent(session):
        session.call("identify", email="ann@example.com")
        for number in range(writes):
            session.call("pay_out", account_id="A1", amount_cents=1 + number % 50)
        return "I paid $15.00."

    return agent


def _say_growth(what, size, work):
    """`work` prepares a job of the given size, and returns a function that does it."""
    seconds = []
    for each in (10, size, 4 * size):  # the first warms up
        job, started = work(each), time.process_time()
        job()
        seconds.append(time.process_time() - started)
    say(f"{what}: {seconds[2]:.2f} s of CPU, {seconds[2] / seconds[1]:.1f}× a quarter of it (goal: 4×)")


def growth(setting):
    def new_rows(rows):
        suite = letters_scenario(setting.new_folder(), rows)
        return lambda: statewitness.run_trial(statewitness.load_suite(suite)[0], "blind-retry")

    def writes(count):
        (scenario,) = statewitness.load_suite(write_scenario(setting.new_folder()))
        return lambda: statewitness.run_trial(scenario, pay_many_times(count), max_calls=count + 1)

    rows, count = setting.scaled(500), setting.scaled(125)
    _say_growth(f"A target of {4 * rows:,} new rows, loaded, proved and played", rows, new_rows)
    _say_growth(f"A trial of {4 * count:,} wrong payments", count, writes)


class _SlowServer(ModelServer):
    def finish_request(self, *request):
        time.sleep(1)
        super().finish_request(*request)


def awaiting(setting):
    def plain(session):
        session.say("How can I help?")

    async def blocking(session):
        session.say("How can I help?")

    async def awaited(session):
        await session.asay("How can I help?")

    suite, trials = write_scenario(setting.new_folder()), setting.scaled(16)
    with _SlowServer(turn("Pay me.")) as server:
        options = {"customer": "openai:m", "base_url": server.url, "concurrency": trials}
        setting.play(suite, plain, **options)  # imports the SDK
        for agent in (plain, blocking, awaited):
            _, cost = setting.play(suite, agent, k=trials, **options)
            say(f"{trials} agents, {agent.__name__}, with a customer that takes 1 s: {cost.wall:.1f} s")
