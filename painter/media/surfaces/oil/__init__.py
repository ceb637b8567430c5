"""Oil paint: the canvas, and the brushes that work on it."""
