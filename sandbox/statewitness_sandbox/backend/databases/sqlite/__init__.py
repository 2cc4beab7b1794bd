"""Copies of a SQLite file."""
