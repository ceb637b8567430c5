"""A medium's style as data: the schema, each medium's default, and the TOML form of both."""
