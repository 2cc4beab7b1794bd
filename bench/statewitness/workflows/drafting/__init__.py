"""Drafting a scenario from a trial in which the job was done."""
