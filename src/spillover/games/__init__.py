"""The games that ship with Spillover. Each package exports a `GAME`."""
