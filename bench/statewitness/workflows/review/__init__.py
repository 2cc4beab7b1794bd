"""Checking the judge against people's labels."""
