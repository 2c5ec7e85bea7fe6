"""Words, numbers, sentences and addresses: pure, and below everything that reads."""
