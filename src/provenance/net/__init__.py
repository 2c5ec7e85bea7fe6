"""One guarded, paced HTTP client. It knows nothing of citations."""
