"""Replacing what could identify someone. Only what is known to be ordinary is kept."""
