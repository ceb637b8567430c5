"""What the painter sees in a picture before its first stroke."""
