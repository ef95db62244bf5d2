"""A person's own server, which stays up from one game to the next."""
