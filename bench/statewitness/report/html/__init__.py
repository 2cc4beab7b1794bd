"""A run's report as one HTML file that opens offline."""

from statewitness.report.html.page import write_html

__all__ = ["write_html"]
