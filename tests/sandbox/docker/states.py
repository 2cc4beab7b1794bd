"""Starting states for the sandbox tests. The bank is named by its file, and `misbehaving` by its module."""

from dataclasses import replace

import tests.bank
from statewitness import Request
from tests.sandbox.docker.misbehaving import misbehaving
from tests.worlds import background_of

NOW = tests.bank.bank.now
BANK = background_of(tests.bank.bank, source=f"{tests.bank.__file__}:bank")


def bank_state(seed=0, given=()):
    return replace(BANK, seed=seed, given=given)


def misbehaving_state(name="misbehaving"):
    source = f"tests.sandbox.docker.misbehaving:{name}"
    return replace(BANK, domain=misbehaving, application=misbehaving.application, source=source)


def call(world, tool, /, **arguments):
    return world.execute(Request(tool=tool, arguments=arguments), NOW)
