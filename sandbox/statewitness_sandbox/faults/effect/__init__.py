"""Effect faults: they need the world's help, so they work only where it has the capability."""
