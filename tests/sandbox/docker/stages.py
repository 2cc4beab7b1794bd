"""Stages for the sandbox tests. The bank is named by its file and `unruly` by its module, to use both."""

import tests.bank
from statewitness_sandbox.contracts.messages import Request
from statewitness_sandbox.sqlite.initial_state import InitialState, make_background
from tests.sandbox.docker.unruly import unruly

NOW = tests.bank.bank.now
BACKGROUND = make_background(tests.bank.bank, 0, NOW)


def bank_stage(seed=0, given=()):
    return InitialState(tests.bank.bank, f"{tests.bank.__file__}:bank", seed, NOW, BACKGROUND, given)


def unruly_stage(name="unruly"):
    return InitialState(unruly, f"tests.sandbox.docker.unruly:{name}", 0, NOW, BACKGROUND)


def call(world, tool, /, **arguments):
    return world.call(Request(tool=tool, arguments=arguments))
