"""100,000 τ retail trials against a tenth as many, through the command: time, peak memory and `gate`."""

import shutil

from statewitness import Run
from tests.perf.retail import GOLD, retail, spread
from tests.perf.setting import COMMAND, say

TASKS = 100


def measure(setting, suite, k):
    out = setting.new_folder()
    ran = setting.command(*COMMAND, "run", suite, "--agent", GOLD, "-k", k, "--out", out)
    # Any answer will do: a gate reads every record, whether or not it then accepts a calibration agent.
    gated = setting.command(*COMMAND, "gate", out, "--min-pass", 0.9, statuses=(0, 1, 3))
    assert Run(out).scores[0].passed == TASKS * k
    say(
        f"{TASKS * k:,} trials: {ran.cost.wall:.1f} s, {ran.megabytes:.0f} MB in the largest process; "
        f"gate {gated.cost.wall:.1f} s, {gated.megabytes:.0f} MB"
    )
    shutil.rmtree(out)
    return ran


def many(setting):
    suite, k = retail(setting, spread(TASKS)).suite, setting.scaled(100)
    few, lots = measure(setting, suite, k), measure(setting, suite, 10 * k)
    say(
        f"Ten times the trials: {lots.cost.wall / few.cost.wall:.1f}× the time, "
        f"{lots.megabytes / few.megabytes:.1f}× the memory (goals: 10×; under 500 MB; gate in 15 s)"
    )
