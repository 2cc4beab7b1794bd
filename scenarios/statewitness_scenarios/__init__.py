"""The built-in suites: a folder of YAML scenarios for each."""
