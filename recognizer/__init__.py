"""The multi-column Gram-matrix medium recognizer and its training."""
