"""Sets of real works, and what real works get from a judge."""
