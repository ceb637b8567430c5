"""Machine imitations of artworks, made at random for training. None shares code with `painter`.

- `layered`, `stamped`: two families of stroke painters. `stamped` uses `brushes` and `kernels`.
- `filters`: pastel, watercolor, oil and sketch effects.
- `faults`: what goes wrong in painters, such as seams and holes.
- `junk`: pictures that show nothing.

Realism's ratings are of exactly these pictures, by seed. A change to what a seed gives voids them.
"""
