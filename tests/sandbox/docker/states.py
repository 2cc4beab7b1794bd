"""Starting states for the sandbox tests. The bank is named by its file, and `unruly` by its module."""

from dataclasses import replace

import tests.bank
from statewitness import Request
from tests.sandbox.docker.unruly import unruly
from tests.worlds import background_of

NOW = tests.bank.bank.now
BANK = background_of(tests.bank.bank, source=f"{tests.bank.__file__}:bank")


def bank_state(seed=0, given=()):
    return replace(BANK, seed=seed, given=given)


def unruly_state(name="unruly"):
    source = f"tests.sandbox.docker.unruly:{name}"
    return replace(BANK, domain=unruly, application=unruly.application, source=source)


def call(world, tool, /, **arguments):
    return world.execute(Request(tool=tool, arguments=arguments), NOW)
