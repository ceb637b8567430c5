"""Pictures made in training, so that a filter, a poor copy or a chart cannot sway a verdict."""
