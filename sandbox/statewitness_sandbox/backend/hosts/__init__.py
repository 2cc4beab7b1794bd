"""Where an application runs: as a process here, or in a container."""
