"""What is kept of the sources: its copies, its git branch, pruning and verifying."""
