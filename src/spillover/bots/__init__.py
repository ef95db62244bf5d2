"""A game's built-in bots: asked for one reply, rolled out from any state, or run in batches."""
