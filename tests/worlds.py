"""A mock world for tests that call its tools, and look at its database too."""

from statewitness_sandbox.faults.proxy import FaultProxy


def background_of(domain, seed=0, now=None, data=None, source=""):
    """The starting state of a scenario that adds no rows."""
    return domain.make_background(source, seed, now or domain.now, data)


class OpenWorld(FaultProxy):
    def __init__(self, state):
        super().__init__(state.world_factory()(), state)
        self.sqlite, self.journal, self.close = self.world.sqlite, self.world.journal, self.world.close

    def broken(self, changes=None):
        """The invariants that are broken anywhere, or near these changes."""
        return self.domain.application.breaches(self.sqlite, self.now, changes)
