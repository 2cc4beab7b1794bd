"""Removing the snapshots and clones of runs that were killed."""

from statewitness_sandbox.backend.databases.run_records import records_of_dead_runs
from statewitness_sandbox.backend.databases.sqlite.files import remove_dead_folders
from statewitness_sandbox.errors import BadInput


def remove_leftovers() -> list[str]:
    """Says what was removed. If a server cannot be reached, it raises `BadInput` after doing the rest."""
    removed, problems = [f"folder {folder}" for folder in remove_dead_folders()], []
    for path, record in records_of_dead_runs():
        if record.server:
            from statewitness_sandbox.backend.databases.postgresql.server import Server

            try:
                removed += [f"database {name}" for name in Server(record.server).drop_dead()]
                path.unlink(missing_ok=True)
            except BadInput as error:
                problems.append(f"{error} If that server is gone for good, delete {path}.")
    if problems:
        raise BadInput("\n".join([*(f"Removed {each}." for each in removed), *problems]))
    return removed
