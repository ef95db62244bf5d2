"""A league's folder: what has been played, by whom, and what is still missing."""
