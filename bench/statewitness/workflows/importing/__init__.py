"""Suites and conversations from other formats."""
