"""Clones of a PostgreSQL or SQLite database, each with a journal."""
