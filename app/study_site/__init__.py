"""The static site of a study, which needs no server and names no method."""
