"""Colouring in: which areas get which colour, and the strokes that fill them."""
