"""What the tests' stories are told with."""

import functools
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from statewitness import load_suite
from statewitness.language.rules.sentences import sentences
from statewitness.language.rules.statements import admissions
from tests.forking import run_forked

BANK = f"{Path(__file__).with_name('bank.py')}:bank"

PAY_ANN = """
    customer: {is: ann, ticket: Pay me $15 from A1. I am ann@example.com.}
    target:
      - {insert: payouts, with: {account_id: A1, amount_cents: 1500}}
      - {update: accounts, where: {id: A1}, by: {balance_cents: -1500}}
      - {insert: letters, with: {recipient: ann@example.com}}
    steps: {required: [identify]}
    solution:
      - {call: identify, with: {email: ann@example.com}}
      - {call: pay_out, with: {account_id: A1, amount_cents: 1500}}
"""


def write_scenario(folder, body=PAY_ANN, name="story"):
    """A scenario of the bank domain. Its title and domain take lines 1 and 2."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.yaml"
    path.write_text(f"title: A story\ndomain: {BANK}\n{dedent(body).lstrip()}", encoding="utf-8")
    return path


def bank_scenario(folder, body=PAY_ANN):
    return load_suite(write_scenario(folder, body))[0]


@functools.cache
def shop():
    """The built-in scenarios, by id."""
    return {scenario.id: scenario for scenario in load_suite("shop")}


def command(*arguments, cwd=None, **environment):
    """Forked, which saves the imports, unless it is given a variable that Python reads as it starts."""
    line = ["statewitness", *map(str, arguments)]
    options = {"cwd": cwd, "env": os.environ | environment, "timeout": 300}
    if any(name.startswith(("PYTHON", "LANG", "LC_")) for name in environment.keys() - {"PYTHONPATH"}):
        return subprocess.run([sys.executable, "-m", *line], capture_output=True, encoding="utf-8", **options)
    return run_forked(line, **options)


def admits(about, words):
    """Whether the rules read the words as that kind of statement."""
    return any(act.about == about for sentence in sentences(words) for act in admissions(sentence, ()))
