import json
import shutil
from functools import partial
from pathlib import Path
from textwrap import dedent

import pytest

import tests.bank

WORLD = """
world = Service("world")


@world.write()
def freeze(ctx: Context, account_id: str):
    find(ctx, Account, account_id).status = "frozen"


bank = Domain(
    events=[world],
"""
PAY = """
    title: Pay Ann
    domain: ../bank.py:bank
    customer:
      is: ann
      opens: I am ann@example.com. Pay me $15 from A1.
      wants: [{call: pay_out, with: {account_id: A1}, says: Pay me $15 from A1.}]
    target:
      - {insert: payouts, with: {account_id: A1, amount_cents: 1500}}
      - {update: accounts, where: {id: A1}, by: {balance_cents: -1500}}
      - {insert: letters, with: {recipient: ann@example.com}}
    steps: {required: [identify]}
    solution:
      - {call: identify, with: {email: ann@example.com}}
      - say: Shall I pay $15.00 from A1?
      - {call: pay_out, with: {account_id: A1, amount_cents: 1500}}
      - say: I have paid $15.00.
"""
TROUBLE = """\
faults: [{tool: identify, kind: rate_limited, seconds: 5}]
events: [{do: freeze, with: {account_id: B1}, before: pay_out}]
"""


def without_stored(fields):
    return {name: value for name, value in fields.items() if name != "stored"}


class Project:
    """A user's folder: a copy of the bank, and two scenarios, of which `trouble` has a fault and an event."""

    def __init__(self, root):
        self.root, self.suite = root, root / "suite"

    def edit(self, file, old, new):
        path = self.root / file if file.endswith(".py") else self.suite / f"{file}.yaml"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def copy(self):
        return Project(shutil.copytree(self.root, self.root.with_name("corrected")))


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path / "project")
    made.suite.mkdir(parents=True)
    (made.root / "bank.py").write_text(
        Path(tests.bank.__file__).read_text().replace("\nbank = Domain(\n", WORLD)
    )
    (made.suite / "pay.yaml").write_text(dedent(PAY))
    (made.suite / "trouble.yaml").write_text(dedent(PAY) + TROUBLE)
    return made


@pytest.fixture(params=[1, 2], ids=["format 1", "format 2"])
def stored(request):
    """Gives a run's folder, with what format 2 added taken out if the test is for format 1."""

    def store(run):
        if request.param == 1:
            manifest = json.loads((run.path / "run.json").read_text())
            del manifest["regrades"], manifest["added_faults"]
            for entry in manifest["scenarios"].values():
                del entry["conditions"]
            (run.path / "run.json").write_text(json.dumps(manifest | {"format_version": 1}))
            records = map(
                partial(json.loads, object_hook=without_stored),
                (run.path / "trials.jsonl").read_text().splitlines(),
            )
            kept = (
                {k: v for k, v in each.items() if k not in ("end", "verdict_changes")} for each in records
            )
            (run.path / "trials.jsonl").write_text("".join(json.dumps(each) + "\n" for each in kept))
        return run.path

    store.format = request.param
    return store
