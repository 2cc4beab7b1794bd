"""The rule reader. It knows plain forms of English and Chinese, and calls the rest unknown."""
