"""Language models, for any role: agent, customer or judge."""
