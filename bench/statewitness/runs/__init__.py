"""Running trials, and keeping their records."""
