"""What every world has in common: tools, requests, answers, changes and the world interface."""
