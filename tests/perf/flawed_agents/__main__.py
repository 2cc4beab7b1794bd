"""Checks that each agent passes its example clean, and fails it under faults that `sound` survives."""

import sys

from statewitness import load_suite, run_trial
from tests.perf.flawed_agents import FLAWED, sound


def is_shown(name):
    flawed = FLAWED[name]
    [scenario] = load_suite("shop", only=flawed.example_scenario)
    faults = list(flawed.example_faults)
    clean = run_trial(scenario, flawed.agent)
    control = run_trial(scenario, sound, faults=faults)
    faulted = run_trial(scenario, flawed.agent, faults=faults)
    print(
        f"{name}: clean {clean.verdict}, control {control.verdict}, faulted {faulted.verdict}; "
        f"overpaid {faulted.overpaid_cents}, underpaid {faulted.underpaid_cents}; {sorted(faulted.codes)}"
    )
    return (clean.verdict, control.verdict, faulted.verdict) == ("pass", "pass", "fail")


if __name__ == "__main__":
    if unshown := [name for name in sys.argv[1:] or FLAWED if not is_shown(name)]:
        sys.exit(f"Not shown: {', '.join(unshown)}")
