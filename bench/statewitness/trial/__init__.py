"""One trial: the agent's session, fault injection, and the record that comes of it."""
