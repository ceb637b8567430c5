"""Pretrained networks: their weights, where they run, and what is read from them."""
