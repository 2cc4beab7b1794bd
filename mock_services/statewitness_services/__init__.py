"""Mock back-end services, from which domains are assembled."""
