"""The Docker sandbox. Containers run `server` and `frames`; the other modules run on the host."""
