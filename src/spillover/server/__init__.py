"""Live games: one table behind one port, and the client that puts a seat at somebody else's."""
