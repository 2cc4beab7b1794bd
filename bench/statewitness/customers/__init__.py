"""The other side of the conversation."""
