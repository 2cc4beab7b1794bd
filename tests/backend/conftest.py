"""Fixtures for the tests of real back ends."""

from tests.backend.postgres import postgres_url  # noqa: F401
