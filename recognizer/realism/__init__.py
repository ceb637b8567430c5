"""Realism: how much a picture looks like a hand-made work, and the examples that it learns from."""
