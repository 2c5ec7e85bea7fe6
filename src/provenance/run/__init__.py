"""One check from start to end: it runs the rules, answers their questions, and stores what is new."""
