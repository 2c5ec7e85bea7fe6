"""Frozen values passed between the stages, and the pure helpers that define them."""
