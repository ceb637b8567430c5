"""Pass or fail a scored run."""
