"""A user's code in a seat. A player's own process imports this package, so it must stay quick to import."""
