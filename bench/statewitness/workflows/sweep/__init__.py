"""The sweep: every fault at every call that the agent makes."""
