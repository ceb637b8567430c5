"""Shipped heads and reference statistics, and the one loader for them."""
