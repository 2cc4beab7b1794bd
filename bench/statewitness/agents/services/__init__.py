"""Agents that are services: `http:` and `a2a:`. Each customer turn is sent to them, and they may stream."""
