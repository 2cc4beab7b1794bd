"""The built-in domains. Each loads through the `statewitness.domains` entry point."""
