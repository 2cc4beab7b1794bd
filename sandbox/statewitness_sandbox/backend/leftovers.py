"""Removing what the back ends of dead runs left behind."""

from statewitness_sandbox.backend.databases.leftovers import remove_leftovers
from statewitness_sandbox.backend.hosts.local import kill_leftover_processes


def clean_backends() -> list[str]:
    """Returns the names of the processes and clones."""
    return [*kill_leftover_processes(), *remove_leftovers()]
