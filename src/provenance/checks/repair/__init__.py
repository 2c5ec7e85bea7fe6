"""Mending a citation that is dead or has become something else: where it went, and a copy of it."""
