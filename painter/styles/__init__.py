"""A medium's style as data: its schema, and its TOML form."""
