"""Testing the scenarios themselves: right conversations must pass each, and wrong ones must fail."""
