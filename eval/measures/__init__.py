"""One file a measure, and their one table."""
