"""Files to citations with positions, and patches to minimal text edits."""
