"""The files that `paint` reads and writes, and the result that it returns."""
