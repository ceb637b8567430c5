"""Labelled pictures, from folders or from a table."""
