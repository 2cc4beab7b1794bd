"""Measuring a reader on labelled conversations, and trusting only one that qualifies."""
