"""Scored runs: making, saving and comparing them."""
