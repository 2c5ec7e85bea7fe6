"""The configuration's keys, its loader, and the file of decisions."""
