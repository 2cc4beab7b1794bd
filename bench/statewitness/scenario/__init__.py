"""Scenarios: the file format, and what it is turned into."""
