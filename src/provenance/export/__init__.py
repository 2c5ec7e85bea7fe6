"""Showing what was cited to someone who has no provenance. It reads the state, and uses no network."""
