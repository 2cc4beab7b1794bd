"""What the τ retail and airline domains share. It is no domain itself."""
