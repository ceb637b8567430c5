"""What each file format needs beyond Pillow's reader, to be read right or found damaged."""
