"""Checks: pure functions of a scenario and a history, which yield findings."""
