"""The flaws that a covering sweep finds, of an exhaustive one's: python -m tests.perf.cover_recall [NAME...]

A flaw is found if a trial with one fault fails, where the agent with no flaw does not. The sweeps are planned
on the whole shop, but to save time, faults are played only in the scenarios that the flawed agents can do.
With --alone, those scenarios are the whole suite, which leaves the covering sweep far less to spend.
"""

import argparse
import tempfile
from pathlib import Path
from unittest import mock

from statewitness import sweep
from statewitness.execution.runner import Runner
from statewitness.workflows.sweep import forecast
from tests.perf.flawed_agents import FLAWED, SCENARIOS, sound


def failures(agent, out, **options):
    """Each failed trial with one fault, and whether it lost money; then the number of trials with faults."""

    def play_some(runner, jobs):
        return play(runner, [job for job in jobs if not job.swept or job.scenario.id in SCENARIOS])

    play = Runner.play
    with mock.patch.object(Runner, "play", play_some), mock.patch.object(forecast, "_announce_guess"):
        (sample,) = sweep("shop", agent, out=out, concurrency=1, workers=1, **options).samples().values()
    failed = (trial for trial in sample.swept if trial.verdict == "fail" and not trial.shares_faults)
    return {t.slot[1:]: bool(t.at_risk_cents or t.underpaid_cents) for t in failed}, len(sample.swept)


def main(names, folder, only):
    control, _ = failures(sound, folder / "sound", only=only)

    def flaws(name, cover):
        failed, played = failures(FLAWED[name].agent, folder / name, only=only, cover=cover)
        found = [failed[slot] for slot in failed.keys() - control.keys()]
        kind = "covering" if cover else "exhaustive"
        print(f"{name}, {kind}: {len(found)} of {played:,} trials fail, {sum(found)} lose money", flush=True)
        return found

    some = {name: flaws(name, cover=True) for name in names}
    # The exhaustive sweep plays those trials too, so after a loss of money it has nothing to add.
    every = {name: found if any(found) else flaws(name, cover=False) for name, found in some.items()}
    for what, is_there, is_found in (
        ("flaws", bool, bool),
        ("flaws that lose money", any, bool),
        ("of those, in a trial that loses it", any, any),
    ):
        there = [name for name in names if is_there(every[name])]
        missed = [name for name in there if not is_found(some[name])]
        print(f"Covering finds {len(there) - len(missed)} of {len(there)} {what}. Missed: {missed}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(FLAWED))
    parser.add_argument("--alone", action="store_true")
    parser.add_argument("--out", type=Path, help="Keep the runs in this new folder.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        main(given.names, given.out or Path(temporary), SCENARIOS if given.alone else ())
