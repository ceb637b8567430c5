"""Realism and fidelity against the number of strokes."""
