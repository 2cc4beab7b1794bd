"""Proposing a project for a team's own application, from its database and its API."""
