"""Lays a report out for people, and writes it in each format. It decides nothing about a citation."""
