"""What each command does, without parsing arguments or printing."""
