"""Copies of the user's τ²-bench retail data, laid out so that both harnesses read the same files."""

import json
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from statewitness import import_tau_retail

GOLD = "blind-retry"
"""With no fault, this agent makes the solution's calls and no others."""


class Retail(NamedTuple):
    suite: Path
    tasks: list[dict]
    environment: dict[str, str]
    """Points τ²-bench at the copy, which is also where it writes its results."""


def retail(setting, choose=list, times=1):
    """`choose` picks from the tasks. The database has its rows this many `times`."""
    root = setting.new_folder()
    data, folder = root / "data/tau2", root / "data/tau2/domains/retail"
    shutil.copytree(setting.checkout / "data/tau2/domains/retail", folder, copy_function=shutil.copyfile)
    folder.chmod(0o700)
    if (prompts := setting.checkout / "data/tau2/user_simulator").exists():
        (data / "user_simulator").symlink_to(prompts)
    tasks = choose(json.loads((folder / "tasks.json").read_bytes()))
    (folder / "tasks.json").write_text(json.dumps(tasks))
    (folder / "split_tasks.json").write_text(json.dumps({"base": [task["id"] for task in tasks]}))
    if times > 1:
        (folder / "db.json").write_text(json.dumps(_multiplied((folder / "db.json").read_text(), times)))
    import_tau_retail(root, root / "suite")
    return Retail(root / "suite", tasks, {"TAU2_DATA_DIR": str(data.parent)})


def spread(count):
    """Chooses this many tasks, evenly."""
    return lambda tasks: tasks[:: max(1, len(tasks) // count)][:count]


def _multiplied(text, times):
    database = json.loads(text)
    for copy in range(1, times):
        # Every id and postcode ends in four digits or more, so one more digit makes a consistent stranger.
        strangers = re.sub(r'(\d{4})"', rf'\g<1>{copy}"', text).replace("@", f".{copy}@")
        for table, rows in json.loads(strangers).items():
            assert not rows.keys() & database[table].keys()
            database[table] |= rows
    return database
