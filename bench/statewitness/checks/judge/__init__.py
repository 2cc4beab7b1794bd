"""The optional judge: a model that rules on meaning, and never overrules a rule."""
