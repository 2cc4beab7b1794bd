"""The speed benchmarks, each against its peer if that peer's Python is named. See README.md beside it."""

import argparse
import multiprocessing
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.perf.setting import Setting

BENCHMARKS = {
    "trial": "tau_trial",
    "rows": "tau_trial",
    "model": "tau_model",
    "docker": "containers",
    "startup": "startup",
    "slow": "slow_model",
    "many": "many_trials",
    **dict.fromkeys(["audit", "listing", "commands", "show", "growth", "awaiting"], "waits"),
}
NEED_RETAIL = ("trial", "rows", "model", "docker", "many")


def measure(name, options):
    with tempfile.TemporaryDirectory(prefix="statewitness-speed-") as folder:
        getattr(import_module(f"tests.perf.{BENCHMARKS[name]}"), name)(Setting(Path(folder), **options))


def existing(text):
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()  # not resolved: a virtual environment's Python is a link


def main():
    parser = argparse.ArgumentParser("python -m tests.perf.speed", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)}; default all")
    parser.add_argument("--checkout", type=existing, help="a checkout of τ²-bench, for its retail data")
    parser.add_argument("--tau2-python", type=existing, help="a Python that has τ²-bench")
    parser.add_argument("--inspect-python", type=existing, help="a Python that has Inspect AI")
    parser.add_argument("--scale", type=float, default=1, help="0.1 does a tenth of the work")
    options = vars(parser.parse_args())
    names = options.pop("names") or list(BENCHMARKS)
    if strangers := set(names) - BENCHMARKS.keys():
        parser.error(f"there is no benchmark {min(strangers)}")
    failed = False
    for name in names:
        print(f"{name} (load average {os.getloadavg()[0]:.1f})", flush=True)
        if name in NEED_RETAIL and not options["checkout"]:
            print("  Skipped: it needs --checkout.")
            continue
        # A process each, so that none inherits another's heap or warm caches.
        process = multiprocessing.get_context("spawn").Process(target=measure, args=[name, options])
        process.start()
        process.join()
        failed |= bool(process.exitcode)
    sys.exit(failed)


if __name__ == "__main__":
    main()
