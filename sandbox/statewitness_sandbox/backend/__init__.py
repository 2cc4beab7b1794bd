"""A team's own application as the world, on a clone of its database."""
