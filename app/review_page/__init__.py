"""The local page on which people check and correct a collection's verdicts."""
