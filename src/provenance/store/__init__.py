"""History in a database, and snapshots in WARC files."""
