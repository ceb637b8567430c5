"""A blind study of pairs: what each participant sees, the key, and the answers that come back."""
