"""Pure: from evidence, history and the date to what to look at next, and to verdicts, findings and suggestions."""
