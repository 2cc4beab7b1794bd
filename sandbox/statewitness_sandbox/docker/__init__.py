"""The Docker sandbox. Containers run `server` and `wire`; every other module is the host's."""
