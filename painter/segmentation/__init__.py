"""Which part of a picture is its subject (Wang 2023, 4.1)."""
