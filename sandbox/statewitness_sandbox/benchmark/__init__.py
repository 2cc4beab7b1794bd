"""Another benchmark's code as the world, run by an adapter in a process of its own."""
