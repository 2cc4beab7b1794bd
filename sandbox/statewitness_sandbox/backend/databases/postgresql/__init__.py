"""Copies of a PostgreSQL database. Importing its modules needs psycopg."""
