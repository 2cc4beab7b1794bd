"""Estimates, their intervals, and paired comparisons."""
