"""A folder of artworks: classify it, sort it, and find similar works."""
