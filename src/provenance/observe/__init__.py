"""Runs the rules for every address, gets the answers that they ask for, and hands what is new to the store."""
