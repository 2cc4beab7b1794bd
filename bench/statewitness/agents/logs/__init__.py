"""Readers of logs and traces, one a format. What may hold words or calls is read or refused."""
