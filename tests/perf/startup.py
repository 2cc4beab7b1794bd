"""`--help`: the median wall time, with the programs taking turns after one unmeasured start each."""

from statistics import median

from tests.perf.setting import COMMAND, compare


def startup(setting):
    peers = {"tau2": setting.tau2_python, "inspect": setting.inspect_python}
    programs = [*COMMAND, *(python.with_name(name) for name, python in peers.items() if python)]
    rounds = [
        [setting.command(program, "--help").cost.wall for program in programs]
        for _ in range(1 + setting.scaled(5))
    ]
    ours, *theirs = map(median, zip(*rounds[1:], strict=True))
    for program, seconds in zip(programs[1:], theirs, strict=True):
        compare("--help", ours, program.name, seconds, 10)
    if not theirs:
        compare("--help", ours, None, None, 10)
