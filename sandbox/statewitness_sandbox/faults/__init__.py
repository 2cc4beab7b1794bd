"""Faults. Each kind is one small class, and `FaultProxy` applies them to any world."""
