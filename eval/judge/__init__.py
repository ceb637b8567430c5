"""A picture to a verdict, here or on Ray."""
