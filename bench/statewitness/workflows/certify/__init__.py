"""The audit, the trials, the sweep, the gate and the report, in one run folder."""
