"""`spillover join`: a local seat at somebody else's table."""
