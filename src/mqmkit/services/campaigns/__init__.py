"""Annotation campaigns: blind annotators, their training, and the second pass."""
