"""Gathers the evidence that the judge asks for, and hands what it learns to the store."""
