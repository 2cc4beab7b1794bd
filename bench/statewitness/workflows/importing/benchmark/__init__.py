"""Importing another benchmark through its adapter."""
