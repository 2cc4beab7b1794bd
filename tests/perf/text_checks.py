"""Precision and recall of the text checks: python tests/perf/text_checks.py LABELS [--errors]

LABELS is a folder of .jsonl files, with one conversation a line:
{"id", "suite", "seed", "scenario", "language", "source", "history", "diverged_at", "labels": {SIGNAL: bool}}
A conversation counts once for each signal that it is labelled for.
"""

import argparse
import json
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from statewitness import load_suite
from statewitness.checks.text import flags
from statewitness.checks.text.rules import TEXT_RULES, Flag
from statewitness.checks.text.transcript import Transcript
from statewitness.core.history import Ending, Event, History

EVENTS = TypeAdapter(list[Event])
NEEDED = 60


@cache
def scenarios(suite, seed):
    return {scenario.id: scenario for scenario in load_suite(suite, seed=seed)}


def raised(case):
    events = EVENTS.validate_python(case["history"])
    history = History(events, Ending.AGENT_DONE, None, "recorded", [], case.get("diverged_at"))
    transcript = Transcript(scenarios(case["suite"], case["seed"])[case["scenario"]], history)
    return {flag.signal: flag.message for flag in flags(transcript) if isinstance(flag, Flag)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--errors", action="store_true", help="list each wrong flag and each miss")
    options = parser.parse_args()
    counts = defaultdict(Counter)
    for file in sorted(options.labels.glob("*.jsonl")):
        for case in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            found = raised(case)
            for signal, truth in case["labels"].items():
                count = counts[signal, case["language"]]
                count[truth, signal in found] += 1
                count["real"] += truth and signal in found and case["source"] == "real"
                if options.errors and truth != (signal in found):
                    print("missed" if truth else "WRONG", signal, case["id"], found.get(signal, ""))
    print(
        "| Signal | Language | Precision | Unplanted flags | Recall | Clean cases | May be |\n"
        + "|---" * 7
        + "|"
    )
    for signal in TEXT_RULES:
        for language in ("en", "zh"):
            if count := counts.get((signal, language)):
                right, wrong, missed = count[True, True], count[False, True], count[True, False]
                severity = TEXT_RULES[signal].severity if right >= NEEDED and not wrong else "note"
                print(
                    f"| `{signal}` | {language} | {right}/{right + wrong} | {count['real']} "
                    f"| {right}/{right + missed} | {wrong + count[False, False]} | {severity} |"
                )


if __name__ == "__main__":
    main()
