"""What a stroke is: the plan's fields, the brushes, and the pixels that a stroke covers."""
