"""Can it ship? A gate answers pass, fail, or not enough evidence."""
