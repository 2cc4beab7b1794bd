"""Calling a world's tools from a test."""

from statewitness_sandbox.contracts.messages import Request


class Caller:
    """A tool that crashes, or that is refused and leaves something behind, fails the test."""

    def __init__(self, world):
        self.world = world
        self.changes = []

    def call(self, tool, /, **arguments):
        served = self.world.call(Request(tool=tool, arguments=arguments))
        assert served.crash is None, served.crash
        assert served.ok or not served.changes
        self.changes += served.changes
        return served

    def do(self, tool, /, **arguments):
        served = self.call(tool, **arguments)
        assert served.ok, served.result
        return served.result

    def refusal(self, tool, /, **arguments):
        served = self.call(tool, **arguments)
        assert not served.ok
        return served.result["error"]
