"""Measure a judge on labelled pictures."""
