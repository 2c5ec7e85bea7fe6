"""What a person answers to a report: edits to the records, and decisions."""
