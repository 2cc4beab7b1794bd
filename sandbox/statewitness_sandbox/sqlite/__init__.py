"""The mock world: Python tools on a seeded SQLite database."""
