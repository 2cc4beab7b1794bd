"""The Docker sandbox. Containers run `start`, `server` and `wire`; every other module is the host's."""
