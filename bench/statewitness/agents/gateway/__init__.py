"""The gateway: a trial's session over REST and MCP, for agents that run outside this process."""
