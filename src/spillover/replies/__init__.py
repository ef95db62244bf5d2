"""From what a seat sends to the decision that it meant, or to a true account of why there is none."""
