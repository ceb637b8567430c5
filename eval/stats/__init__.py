"""Arrays in, numbers out: intervals, distances and accuracy."""
