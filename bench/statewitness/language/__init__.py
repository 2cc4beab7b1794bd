"""Reading what was said: the rules that turn English and Chinese text into typed values."""
