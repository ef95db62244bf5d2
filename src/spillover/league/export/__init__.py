"""A league's data, for other programs."""
