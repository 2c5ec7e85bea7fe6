"""Renders; decides nothing."""
