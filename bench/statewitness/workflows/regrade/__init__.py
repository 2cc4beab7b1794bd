"""Grading a stored run again, without asking the agent or the customer, and without running a tool."""
