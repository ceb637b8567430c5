"""Drawing with a point: lines, hatching, and the tones that they aim at."""
