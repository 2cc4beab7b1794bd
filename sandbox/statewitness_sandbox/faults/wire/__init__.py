"""Wire faults: they pass, drop, repeat or alter a request or its answer, so they work on any world."""
