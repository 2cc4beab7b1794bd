"""The keys of a scenario file, by topic. `format` puts them together."""
