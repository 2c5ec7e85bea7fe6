"""Getting the digest to people."""
