"""A plan as files: pictures, films, vectors and JSON."""
