"""Bytes to title, metadata, prose and signs."""
