"""From records to figures: a `TrialSummary` of each, their `Score`, then estimates and comparisons."""
